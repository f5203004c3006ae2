#pragma once

#include "silicon/rules/final_fit.hpp"
#include "silicon/stages/stage.hpp"

namespace driftline::silicon {

struct FitTracks {
  using Item = FittedTrack;

  EventColumns event;
  Column<TrackId, const Candidate> tracks;

  template <class L, class Classifier, class Sink>
  DRIFTLINE_RULE void run(Range<TrackId> range, const Classifier& /*classifier*/, Sink& sink) const {
    for (TrackId first = range.first; first < range.stop; first = first + L::count)
      fit_tracks<L>(event, first, vector_at<L>(tracks, first, range), sink);
  }
};

template <class Runner>
Column<Place, FittedTrack> fit(Runner& run, const Reconstruction& state) {
  return run.template in_lanes<Place>(state.tracks.rows, FitTracks{state.event, state.tracks.read_only()});
}

}  // namespace driftline::silicon
