#pragma once

// Two segments that share a mini-doublet make a triplet if they have one dip, and if the circle through the three
// anchors is above the threshold and is the one that each segment's mini-doublets see. The beam line plays no part.
// docs/lst-derivations.md#triplets-and-quintuplets

#include "lst/rules/event_columns.hpp"
#include "tracking/fit/fit_values.hpp"

namespace driftline::lst {

template <class F>
DRIFTLINE_RULE Verdict<F> continues(const Chord<F>& inner, const Chord<F>& outer, const Cuts& cuts) {
  // Derived: the anchor that both chords share enters their difference twice over, which adds up to half its variance.
  constexpr float shared_anchor = 1.5F;
  constexpr float chord_shortening = 0.125F;  // Derived: 1 / cos(angle / 2) to second order, for equal chords.
  constexpr float modules_between = 2;        // Tuned: the middle module, and as much again for gaps and overlaps.
  constexpr float cost_per_variance = 1.15F;  // Tuned: the cut on the whole cost, over that on each of its parts.
  const float sigmas = cuts.triplet_sigmas;
  const F per_span = 2.0F / (inner.length + outer.length);
  const F sine = inner.x * outer.y - inner.y * outer.x;
  const F curvature = sine * (1.0F + chord_shortening * squared(sine)) * per_span;
  const F steepness = 1.0F + magnitude(inner.cot * outer.cot);
  const F kink = kink_variance(curvature, F(modules_between * cuts.layer_material), cuts);
  const F variance = (shared_anchor * (inner.direction_variance + outer.direction_variance) + kink) * squared(per_span);
  const F excess = magnitude(curvature) - cuts.max_curvature;
  const F dip =
      squared(inner.cot - outer.cot) / (shared_anchor * (inner.cot_variance + outer.cot_variance) + kink * steepness);
  const F first = squared(curvature - inner.curvature) / (variance + inner.curvature_variance);
  const F second = squared(curvature - outer.curvature) / (variance + outer.curvature_variance);
  const F cost = dip + first + second + bend_cost(curvature, cuts);
  return {cost < cost_per_variance * sigmas * sigmas && dip < sigmas * sigmas && first < sigmas * sigmas &&
              second < sigmas * sigmas && (excess < 0.0F || agree(excess, variance, sigmas)),
          cost};
}

DRIFTLINE_RULE ChainParts triplet_of(const EventColumns& event, SegmentId inner, SegmentId outer) {
  const SegmentRow& first = event.segments[inner];
  DRIFTLINE_EXPECT(first.to == event.segments[outer].from);
  return {.constituents = {inner.value, outer.value},
          .length = 3,
          .mini_doublets = {first.from, first.to, event.segments[outer].to}};
}

}  // namespace driftline::lst
