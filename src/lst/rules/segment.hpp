#pragma once

// Two mini-doublets in connected modules make a segment (LST's second stage, arXiv:2207.08207) if the circle through
// their anchors and the beam line is above the threshold, their line in z points to the luminous region, and their own
// directions fit one arc that is above the threshold too. docs/lst-derivations.md#segments

#include "lst/rules/cuts.hpp"
#include "tracking/fit/measurement.hpp"

namespace driftline::lst {

template <class F>
struct Link {
  Verdict<F> verdict;
  Chord<F> chord;
};

template <class F>
struct Estimate {
  F value;
  F variance;
};

/// Perpendicular to every direction that has the measured slope.
template <class F>
DRIFTLINE_RULE Vector3<F> blind_axis_of(const Measurement<F>& measured) {
  return sheared(measured.across, measured.slope, cross(measured.across, measured.along));
}

/// How much steeper in z a helix is at its ends than its chord is. Derived: to second order in half the turn.
template <class F>
DRIFTLINE_RULE F end_steepening(const F& half_turn) {
  return 1.0F + squared(half_turn) * (1.0F / 3);
}

/// The tangent of the angle from a chord to the track's direction at one of its ends. `slant` is the chord over its
/// transverse length.
template <class F>
DRIFTLINE_RULE Estimate<F> turn_at(const Measurement<F>& end, const Measurement<F>& other, const Vector3<F>& slant,
                                   const F& per_length) {
  const Vector3<F> blind = blind_axis_of(end);
  const F scale = 1.0F / (blind.x * slant.y - blind.y * slant.x);
  const F variance = end.slope_variance * squared(dot(cross(end.across, end.along), slant)) +
                     other.along_variance * squared(dot(blind, other.along) * per_length);
  return {dot(blind, slant) * scale, variance * scale * scale};
}

/// The variance that a module's material adds to the angle between a segment's ends, at the threshold.
DRIFTLINE_RULE float segment_kink(const Cuts& cuts) {
  return kink_variance(cuts.max_curvature, cuts.layer_material, cuts);
}

template <class F>
DRIFTLINE_RULE Link<F> link(const Measurement<F>& inner, const Measurement<F>& outer, const Cuts& cuts) {
  constexpr float sine_per_tangent = 0.45F;  // Tuned: sin = tan (1 - tan^2 / 2 + ...), lowered to stand for the rest.
  constexpr float largest_turn = 0.9F;       // Margin: that series holds no further.
  constexpr float displacement_cost = 9;     // Tuned: the most that it costs to miss the beam line.
  const Vector3<F>& from = inner.position;
  const Vector3<F>& to = outer.position;
  const Vector3<F> step = to - from;
  const F length = transverse(step);
  const F per_length = 1.0F / length;
  const F x = step.x * per_length;
  const F y = step.y * per_length;
  const F inner_along = inner.along.x * x + inner.along.y * y;
  const F outer_along = outer.along.x * x + outer.along.y * y;
  const F length_variance =
      (inner.along_variance * squared(inner_along) + outer.along_variance * squared(outer_along)) * squared(per_length);

  // The circle through the beam line and both anchors.
  const F inner_radius = transverse(from);
  const F per_radii = 1.0F / (inner_radius * transverse(to));
  const F prompt_curvature = 2.0F * (from.x * y - from.y * x) * per_radii;
  const F excess = magnitude(prompt_curvature) - cuts.max_curvature - 2 * cuts.max_impact * per_radii;
  const float pointing = squared(cuts.pointing_sigmas);
  const auto stiff = excess < 0.0F || squared(excess) < pointing * squared(cuts.max_curvature) * length_variance;

  // Along a helix z is linear in arc length. Multiplied through by the arc, z0's errors stay linear in the strips'.
  const F half_turn = 0.5F * prompt_curvature * length;
  const F arc = length * arc_stretch(half_turn);
  const F arc_before = inner_radius * arc_stretch(0.5F * prompt_curvature * inner_radius);
  const F miss = magnitude(step.z * arc_before - from.z * arc) - cuts.luminous_length * arc;
  const F miss_variance = inner.along_variance * squared(inner.along.z * (arc_before + arc) - to.z * inner_along) +
                          outer.along_variance * squared(outer.along.z * arc_before - from.z * outer_along);
  const auto points = miss < 0.0F || squared(miss) < pointing * miss_variance;

  // An arc meets its chord at equal and opposite angles, wherever it comes from.
  const Vector3<F> slant{x, y, step.z * per_length * end_steepening(half_turn)};
  const Estimate<F> first = turn_at(inner, outer, slant, per_length);
  // NOLINTNEXTLINE(readability-suspicious-call-argument): the same from the other end.
  const Estimate<F> second = turn_at(outer, inner, slant, per_length);
  const F both_variances = first.variance + second.variance;
  const float tolerance = squared(cuts.segment_sigmas);
  const float kink = segment_kink(cuts);
  const auto one_arc = squared(first.value + second.value) < tolerance * (both_variances + kink);

  // Their weighted mean gives the arc's own curvature, 2 sin(turn) / length.
  const F weight = first.variance / both_variances;
  const F turn = second.value * weight - first.value * (1.0F - weight);
  const F curvature = 2.0F * turn * (1.0F - sine_per_tangent * squared(turn)) * per_length;
  const F curvature_variance =
      4.0F * (second.variance * weight + kink) * squared(per_length) + squared(curvature) * length_variance;
  const F bend_excess = magnitude(curvature) - cuts.max_curvature;
  const auto gentle =
      (bend_excess < 0.0F || squared(bend_excess) < tolerance * curvature_variance) && magnitude(turn) < largest_turn;

  const F cot = step.z / arc;
  const F direction_variance = inner.along_variance * squared(inner.along.y * x - inner.along.x * y) +
                               outer.along_variance * squared(outer.along.y * x - outer.along.x * y) +
                               inner.across_variance + outer.across_variance;
  const F cot_variance = inner.along_variance * squared(inner.along.z - cot * inner_along) +
                         outer.along_variance * squared(outer.along.z - cot * outer_along);
  const F cost = squared(first.value + second.value) / (both_variances + kink) +
                 minimum(squared(curvature - prompt_curvature) / curvature_variance, F(displacement_cost)) +
                 bend_cost(prompt_curvature, cuts);
  return {{from.x * x + from.y * y > 0.0F && stiff && points && one_arc && gentle, cost},
          {x, y, length, cot, curvature, direction_variance * squared(per_length), cot_variance * squared(per_length),
           curvature_variance}};
}

}  // namespace driftline::lst
