#pragma once

#include "driftline/silicon/track_finder.hpp"
#include "silicon/rules/final_fit.hpp"
#include "silicon/setup.hpp"

namespace driftline::silicon {

/// What every form ends with.
struct Findings {
  Column<HitId, const InputId> inputs;
  Column<TrackId, const Candidate> tracks;
  Column<Place, const FittedTrack> fits;
  const Counts* counts;
};

/// Of the tracks that the settings admit.
Result result_of(const Findings& findings, const Setup& setup);

}  // namespace driftline::silicon
