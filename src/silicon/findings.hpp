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

/// Replaces `result` by the tracks that the settings admit, and keeps its memory.
void export_findings(const Findings& findings, const Setup& setup, Result& result);

}  // namespace driftline::silicon
