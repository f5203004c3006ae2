#pragma once

// Of a hundred pairs of mini-doublets in connected modules, one or two make a segment. This is a looser form of link()
// without its divisions, which rules out nearly all the others at a tenth of the cost.

#include "lst/rules/segment.hpp"

namespace driftline::lst {

template <class F>
struct Preselection {
  Vector3<F> position;
  Vector3<F> blind;  ///< Its product with a chord is the chord's length times the angle from there to the track.
  F tolerance;       ///< Of that angle, squared.
  F slack;           ///< How far the strip's length lets the hit lie off the track in z.
};

/// Where a segment from some mini-doublet may lead.
template <class F>
struct CotWindow {
  F radius;
  F least_cot;
  F most_cot;
};

template <class F>
DRIFTLINE_RULE CotWindow<F> cot_window_from(const Vector3<F>& position, const Cuts& cuts) {
  const F radius = transverse(position) + 1e-3F;
  const F straight = 1.0F / radius;
  const F bent = straight / arc_stretch(0.55F * cuts.max_curvature * radius);
  const F low = position.z - cuts.luminous_length;
  const F high = position.z + cuts.luminous_length;
  return {radius, minimum(low * straight, low * bent), maximum(high * straight, high * bent)};
}

template <class F>
DRIFTLINE_RULE Preselection<F> preselection_of(const Measurement<F>& measurement, const Cuts& cuts) {
  const auto [radius, least_cot, most_cot] = cot_window_from(measurement.position, cuts);
  const F cot = 0.5F * (least_cot + most_cot);
  const Vector3<F> normal = cross(measurement.across, measurement.along);
  const Vector3<F> blind = sheared(measurement.across, measurement.slope, normal);
  const F facing = blind.x * measurement.position.y - blind.y * measurement.position.x;
  // In a tilted module or a disk, part of the slope comes from the dip.
  const F scale = 1.0F / square_root(maximum(squared(blind.x) + squared(blind.y) - squared(blind.z * cot), F(0.1F)));
  const F signed_scale = where(facing < 0.0F, -scale, scale);
  const F depth = transverse(normal) + magnitude(normal.z) * maximum(-least_cot, most_cot);
  const F strip_length = square_root(measurement.along_variance);
  // The last two terms stand for what link() knows of the other measurement's strip, and of the exact direction.
  const F variance = measurement.slope_variance * squared(depth * scale) + segment_kink(cuts) +
                     squared(0.1F * blind.z * scale) + squared(0.1F * strip_length * transverse(measurement.along));
  return {measurement.position,
          {blind.x * signed_scale, blind.y * signed_scale, blind.z * signed_scale},
          squared(1.1F * cuts.segment_sigmas) * variance,
          cuts.pointing_sigmas * strip_length *
              (magnitude(measurement.along.z) + maximum(-least_cot, most_cot) * transverse(measurement.along))};
}

template <class F>
DRIFTLINE_RULE auto may_link(const Preselection<F>& inner, const CotWindow<F>& outlook, const Preselection<F>& outer,
                             const Cuts& cuts) {
  const Vector3<F> step = outer.position - inner.position;
  const F squared_length = squared(step.x) + squared(step.y);
  const F length = square_root(squared_length);
  const F slack = 1.5F * inner.slack + outer.slack;
  const F swept = magnitude(inner.position.x * step.y - inner.position.y * step.x);
  const auto stiff =
      swept <
      (length + slack) * (0.5F * cuts.max_curvature * outlook.radius * (outlook.radius + length) + cuts.max_impact);
  const auto points = step.z + slack > outlook.least_cot * length && step.z - slack < outlook.most_cot * length;
  const F first = dot(inner.blind, step);
  const F second = dot(outer.blind, step);
  const F misfit =
      maximum(magnitude(first + second), magnitude(first - second) - 1.2F * cuts.max_curvature * squared_length);
  return stiff && points && squared(misfit) < (inner.tolerance + outer.tolerance) * squared_length;
}

}  // namespace driftline::lst
