#pragma once

// The float steps between a layer's integer sums and the next layer's integer inputs.

#include <cmath>
#include <numbers>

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

/// 1 / (1 + e^-x) to a millionth of itself, by operations that round alike everywhere.
template <class F>
DRIFTLINE_RULE F sigmoid(const F& x) {
  constexpr float furthest = 80;  // Margin: e to that fits a float.
  const F power = minimum(maximum(-x, F(-furthest)), F(furthest));
  const F doublings = round_down(power * std::numbers::log2e_v<float> + 0.5F);
  // ln 2 in two parts, of which the first leaves room for the product.
  constexpr float coarse = 355.0F / 512;
  constexpr auto fine = static_cast<float>(std::numbers::ln2 - coarse);
  const F rest = power - doublings * coarse - doublings * fine;
  F series(1.0F);
  DRIFTLINE_UNROLL
  for (int order = 7; order > 0; --order) series = 1.0F + series * rest * (1.0F / static_cast<float>(order));
  return 1.0F / (1.0F + series * float_with((truncate_to_int(doublings) + 127) << 23));
}

/// What follows a layer.
struct Activation {
  float leak;             ///< The slope below zero: 0 for a ReLU, and 1 for none.
  bool squashes = false;  ///< Then a sigmoid.

  template <class F>
  DRIFTLINE_RULE F operator()(const F& value) const {
    const F rectified = maximum(value * leak + 0.0F, value);
    return squashes ? sigmoid(rectified) : rectified;
  }
};

}  // namespace driftline::nn
