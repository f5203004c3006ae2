#pragma once

// The float steps between a layer's integer sums and the next layer's integer inputs.

#include <cmath>

#include "core/scalar_lane.hpp"

namespace driftline::nn {

inline constexpr int largest_activation = 16383;
/// Keeps the scale of a sample that is all zeros finite.
inline constexpr float least_activation_range = 1e-20F;

/// The largest magnitude among a sample's values.
DRIFTLINE_RULE float range_of(const float* values, int count) {
  float range = least_activation_range;
  for (int index = 0; index < count; ++index) range = maximum(range, magnitude(values[index]));
  return range;
}

DRIFTLINE_RULE int activation_of(float value, float range) {
  return static_cast<int>(rintf(value * (largest_activation / range)));
}

DRIFTLINE_RULE float value_of(int sum, float range, float scale, float bias) {
  return to_float(sum) * (range * (1.0F / largest_activation) * scale) + bias;
}

DRIFTLINE_RULE float rectify(float value, bool rectified) { return rectified ? maximum(value, 0.0F) : value; }

}  // namespace driftline::nn
