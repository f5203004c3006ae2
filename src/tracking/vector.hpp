#pragma once

#include "core/portable_math.hpp"
#include "driftline/tracking/helix.hpp"

namespace driftline::tracking {

template <class F>
DRIFTLINE_RULE Vector3<F> operator-(const Vector3<F>& a, const Vector3<F>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class F>
DRIFTLINE_RULE F transverse(const Vector3<F>& a) {
  return square_root(a.x * a.x + a.y * a.y);
}
template <class F, class G>
DRIFTLINE_RULE F dot(const Vector3<F>& a, const Vector3<G>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class F>
DRIFTLINE_RULE Vector3<F> cross(const Vector3<F>& a, const Vector3<F>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// `axis` less `slope` times `normal`: perpendicular to every direction that moves by `slope` along that axis.
template <class F>
DRIFTLINE_RULE Vector3<F> sheared(const Vector3<F>& axis, const F& slope, const Vector3<F>& normal) {
  return {axis.x - slope * normal.x, axis.y - slope * normal.y, axis.z - slope * normal.z};
}

/// An arc's length over its chord's: asin(x) / x, where x = curvature * chord / 2 is the sine of half the turn.
template <class F>
DRIFTLINE_RULE F arc_stretch(const F& half_turn_sine) {
  constexpr float largest_square = 0.9F;    // Margin: beyond it a track curls up, and the series fails.
  constexpr float second_order = 1.0F / 6;  // Derived: Taylor's series,
  constexpr float fourth_order = 3.0F / 40;
  constexpr float higher_orders = 0.1F;  // Tuned: 15/336, raised to stand for the rest.
  const F x2 = where(squared(half_turn_sine) < largest_square, squared(half_turn_sine), F(largest_square));
  return 1.0F + x2 * (second_order + x2 * (fourth_order + x2 * higher_orders));
}

DRIFTLINE_RULE float squared_distance(const Direction& a, const Direction& b) {
  return squared(a.eta - b.eta) + squared(angle_between(a.phi, b.phi));
}

/// Whether it is within `reach` of `centre` in both eta and phi.
DRIFTLINE_RULE bool is_near(const Direction& direction, const Direction& centre, const Direction& reach) {
  return magnitude(direction.eta - centre.eta) <= reach.eta && angle_between(direction.phi, centre.phi) <= reach.phi;
}

DRIFTLINE_RULE Direction seen_from_origin(const Vector3<float>& point) {
  constexpr float off_axis = 1e-6F;  // Margin, in cm: against a division by zero.
  return {eta_of(point.z / (transverse(point) + off_axis)), angle_of(point.x, point.y)};
}

}  // namespace driftline::tracking
