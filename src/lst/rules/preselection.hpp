#pragma once

// Of a hundred pairs of mini-doublets in connected modules, one or two make a segment. may_link() has the two of
// link()'s inequalities that rule out most, multiplied out and widened until they need no division. It accepts all that
// link() does, so it changes the time and never a result, and may round as each processor likes.
// docs/lst-derivations.md#the-preselection

#include "lst/rules/segment.hpp"

namespace driftline::lst {

/// What may_link() reads of a mini-doublet. Errors are multiplied by their cut's sigmas.
template <class F>
struct Preselection {
  Vector3<F> position;
  F per_radius;
  Vector3<F> blind;  ///< Of unit transverse length.
  Vector3<F> strip;  ///< The error along the strip, for the arc.
  F per_length;      ///< The variance of turn_at()'s numerator is at most this times the chord's length squared,
  F per_rise;        ///< plus this times its rise squared, plus the other strip's share.
  F strip_out;       ///< The strip's error again, in the transverse plane, for the threshold.
};

template <class F>
DRIFTLINE_RULE Preselection<F> preselection_of(const Measurement<F>& measured, const Cuts& cuts) {
  constexpr float rounding = 1.01F;      // Margins: far above what rounding can do to either side,
  constexpr float least_angle = 1e-4F;   // also where a cut is 0.
  constexpr float least_length = 1e-2F;  // In cm.
  constexpr float tiny = 1e-6F;          // Margins: against divisions by zero.
  constexpr float least_cot = 1e-2F;
  const Vector3<F> normal = cross(measured.across, measured.along);
  const Vector3<F> blind = blind_axis_of(measured);
  const F scale = 1.0F / (transverse(blind) + tiny);
  const F per_radius = 1.0F / transverse(measured.position);
  const float sigmas = rounding * cuts.segment_sigmas;
  const F strip_error = square_root(measured.along_variance);
  const F strip = sigmas * strip_error;
  // (a L + b dz)^2 <= (a + b c) (a L^2 + b dz^2 / c) for any c > 0, with equality where dz = c L.
  const F cot = magnitude(measured.position.z) * per_radius + least_cot;
  const F bound = squared(sigmas * scale) * measured.slope_variance * (transverse(normal) + magnitude(normal.z) * cot);
  return {measured.position,
          per_radius,
          {blind.x * scale, blind.y * scale, blind.z * scale},
          {measured.along.x * strip, measured.along.y * strip, measured.along.z * strip},
          bound * transverse(normal) + (0.5F * squared(sigmas) * segment_kink(cuts) + squared(least_angle)),
          bound * magnitude(normal.z) / cot,
          rounding * cuts.pointing_sigmas * strip_error * transverse(measured.along) + least_length};
}

template <class F>
DRIFTLINE_RULE F product(const Vector3<F>& a, const Vector3<F>& b) {
  return multiply_add(a.x, b.x, multiply_add(a.y, b.y, a.z * b.z));
}
template <class F>
DRIFTLINE_RULE F area(const Vector3<F>& a, const Vector3<F>& b) {
  return multiply_subtract(a.x, b.y, a.y * b.x);
}

template <class F>
DRIFTLINE_RULE auto may_link(const Preselection<F>& inner, const Preselection<F>& outer, const Cuts& cuts) {
  const Vector3<F> step = outer.position - inner.position;
  const F squared_length = multiply_add(step.x, step.x, squared(step.y));
  const F length = square_root(squared_length);

  const F per_radii = inner.per_radius * outer.per_radius;
  const F half_turn = area(inner.position, step) * per_radii;
  const auto stiff =
      magnitude(half_turn) < multiply_add(F(0.5F * cuts.max_curvature), length + inner.strip_out + outer.strip_out,
                                          cuts.max_impact * per_radii * length);

  // Each turn is a product over an area, and no area exceeds the length.
  const Vector3<F> slant{step.x, step.y, step.z * end_steepening(half_turn)};
  const F misfit = multiply_add(product(inner.blind, slant), area(outer.blind, step),
                                product(outer.blind, slant) * area(inner.blind, step));
  const F first_strip = product(outer.blind, inner.strip);
  const F second_strip = product(inner.blind, outer.strip);
  const F tolerance = multiply_add(inner.per_length + outer.per_length, squared_length,
                                   multiply_add(inner.per_rise + outer.per_rise, squared(slant.z),
                                                multiply_add(first_strip, first_strip, squared(second_strip))));
  return stiff && squared(misfit) < tolerance * squared_length;
}

}  // namespace driftline::lst
