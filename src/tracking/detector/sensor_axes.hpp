#pragma once

#include <cmath>
#include <format>
#include <string>

#include "driftline/tracking/helix.hpp"

// A sensor's two axes, as a user's table gives them: rounded.

namespace driftline::tracking {

inline constexpr double axis_tolerance = 1e-3;  // Margin: axes that were printed with four decimals pass.

inline double exact_dot(const Vector3<float>& a, const Vector3<float>& b) {
  return double{a.x} * b.x + double{a.y} * b.y + double{a.z} * b.z;
}

/// False for a NaN.
inline bool orthonormal_within(const Vector3<float>& first, const Vector3<float>& second, double tolerance) {
  return std::abs(exact_dot(first, first) - 1) <= tolerance && std::abs(exact_dot(second, second) - 1) <= tolerance &&
         std::abs(exact_dot(first, second)) <= tolerance;
}

/// The unit vector along what is left of `vector` without its part along the unit vector `other`.
inline Vector3<float> unit_without(const Vector3<float>& vector, const Vector3<float>& other) {
  const double part = exact_dot(vector, other);
  const double x = vector.x - part * other.x;
  const double y = vector.y - part * other.y;
  const double z = vector.z - part * other.z;
  const double norm = std::hypot(x, y, z);
  return {static_cast<float>(x / norm), static_cast<float>(y / norm), static_cast<float>(z / norm)};
}

/// Leaves alone what it has mended before, so that a geometry can be written and read back unchanged.
inline void straighten_axes(Vector3<float>& first, Vector3<float>& second) {
  constexpr double rounding = 1e-6;
  if (orthonormal_within(first, second, rounding)) return;
  first = unit_without(first, {});
  second = unit_without(second, first);
}

inline std::string text_of(const Vector3<float>& vector) {
  return std::format("({}, {}, {})", vector.x, vector.y, vector.z);
}

}  // namespace driftline::tracking
