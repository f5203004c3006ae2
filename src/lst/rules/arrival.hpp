#pragma once

// A track on trial at a module. It moves there only if it takes a hit, so up to that one no module's trial depends on
// another's.

#include "lst/rules/hit_search.hpp"

namespace driftline::lst {

template <class F>
struct Arrival {
  struct Prospect {
    F path;
    PredictedHits<F> predicted;
    MaskOf<F> is_expected;
  };
  struct AtAnchor {
    TrackState<F> state;
    Incidence<F> incidence;
  };

  Prospect prospect;  ///< All that the search for hits needs.
  AtAnchor at_anchor;
};

/// Of `lanes`, each at its own module.
template <class L, class F = L::F>
DRIFTLINE_RULE Arrival<F> arrival_at(const EventColumns& event, typename L::Set lanes,
                                     const typename L::template Each<ModuleId>& modules, const ModuleFrame<F>& frame,
                                     TrackState<F> state) {
  typename L::template Each<float> counts[2];
  for (int lane = 0; lane < L::count; ++lane) {
    counts[0][lane] = to_float(event.hits_in[anchors_of(modules[lane])].size());
    counts[1][lane] = to_float(event.hits_in[partners_of(modules[lane])].size());
  }
  const F straight = dot(frame.centre - state.position, frame.normal) / dot(state.direction, frame.normal);
  const F path = state.path_to_plane(sheared(state.position, -straight, state.direction), frame.normal);
  state.propagate(where(L::mask_of(lanes), path, F(0.0F)));
  const Incidence<F> incidence = incidence_of(state, frame.across, frame.along, frame.normal);
  const PredictedHits<F> predicted =
      predict_hits(state, incidence, frame, {L::load(counts[0].data()), L::load(counts[1].data())}, event.settings);
  return {{path, predicted, is_expected(predicted.in[0], frame)}, {state, incidence}};
}

}  // namespace driftline::lst
