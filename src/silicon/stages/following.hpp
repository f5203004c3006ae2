#pragma once

#include "silicon/rules/follow_inwards.hpp"
#include "silicon/rules/follow_outwards.hpp"
#include "silicon/stages/stage.hpp"

namespace driftline::silicon {

struct FollowOutwards {
  using Item = Candidate;

  EventColumns event;
  Pass pass;
  HitGrid free;
  Column<SeedId, const Seed> seeds;

  template <class L, class Classifier, class Sink>
  DRIFTLINE_RULE void run(Range<SeedId> range, const Classifier& /*classifier*/, Sink& sink) const {
    for (SeedId first = range.first; first < range.stop; first = first + L::count)
      follow_outwards<L>(event, pass, free, vector_at<L>(seeds, first, range), sink);
  }
};

struct FollowInwards {
  using Item = Candidate;

  EventColumns event;
  Pass pass;
  HitGrid free;
  Column<TrackId, const Candidate> candidates;

  template <class L, class Classifier, class Sink>
  DRIFTLINE_RULE void run(Range<TrackId> range, const Classifier& classifier, Sink& sink) const {
    for (TrackId first = range.first; first < range.stop; first = first + L::count)
      follow_inwards<L>(event, pass, free, classifier, vector_at<L>(candidates, first, range), sink);
  }
};

template <class Runner>
Column<TrackId, Candidate> follow(Runner& run, const Pass& pass, const Reconstruction& state,
                                  Column<SeedId, Seed> seeds) {
  const auto followed =
      run.template in_lanes<TrackId>(seeds.rows, FollowOutwards{state.event, pass, state.free, seeds.read_only()});
  return run.template in_lanes<TrackId>(followed.rows,
                                        FollowInwards{state.event, pass, state.free, followed.read_only()});
}

}  // namespace driftline::silicon
