#pragma once

// The stages take the steps of tracking/pipeline/runner.hpp, and one more:
//
//   in_lanes<Id>(rows, work)   what work.run<L>(range, classifier, sink) adds, in the order of the rows
//
// That is for the rules that are written over lanes. A work has the type Item. Its result does not depend on how the
// rows are cut into ranges, or on L, so a GPU's thread can take one row with OneLane.

#include "silicon/rules/detector_view.hpp"
#include "tracking/pipeline/runner.hpp"

namespace driftline::silicon {

/// An event, as far as the stages have come.
struct Reconstruction {
  EventColumns event;
  Column<HitId, const InputId> inputs;
  Column<Place, Counts> counts;  ///< One.
  HitGrid all;
  HitGrid free;
  Column<TrackId, Candidate> tracks;
};

/// As many of a list as fill the lanes, from `first` and within `range`.
template <class L, class Id, class T>
DRIFTLINE_RULE std::span<const T> vector_at(Column<Id, const T> list, Id first, Range<Id> range) {
  return list[Range<Id>{first, Id{minimum(first.value + L::count, range.stop.value)}}];
}

}  // namespace driftline::silicon
