#pragma once

// The C library's functions differ between versions and devices in their last bit. These use only operations that
// IEEE 754 rounds exactly, so a decision that rests on them is the same everywhere. They are good to about 2e-7.

#include <bit>
#include <cstdint>
#include <numbers>

#include "core/scalar_lane.hpp"

namespace driftline {

inline constexpr float pi = std::numbers::pi_v<float>;

template <class F>
DRIFTLINE_RULE F squared(const F& value) {
  return value * value;
}

/// As atan2.
template <class F>
DRIFTLINE_RULE F angle_of(const F& x, const F& y) {
  const auto steep = magnitude(y) > magnitude(x);
  const F small = where(steep, magnitude(x), magnitude(y));
  const F large = where(steep, magnitude(y), magnitude(x)) + 1e-30F;
  const auto past_eighth = small > large * 0.41421356F;
  const F t = where(past_eighth, small - large, small) / where(past_eighth, small + large, large);
  const F t2 = t * t;
  F series(-1.0F / 15);
  DRIFTLINE_UNROLL
  for (int power = 13; power > 0; power -= 2)
    series = series * t2 + (power % 4 == 1 ? 1.0F : -1.0F) / static_cast<float>(power);
  F angle = t * series + where(past_eighth, F(pi / 4), F(0.0F));
  angle = where(steep, pi / 2 - angle, angle);
  angle = where(x < 0.0F, pi - angle, angle);
  return where(y < 0.0F, -angle, angle);
}

/// For two angles within half a turn of 0.
DRIFTLINE_RULE float angle_between(float a, float b) {
  const float difference = magnitude(a - b);
  return minimum(difference, 2 * pi - difference);
}

/// log2 to within 0.09 and without a step, straight from the bits of a positive number.
template <class F>
DRIFTLINE_RULE F rough_log2(const F& value) {
  return to_float(bits_in(value)) * 0x1p-23F - 127.0F;
}

template <class F>
DRIFTLINE_RULE F logarithm(const F& value) {
  constexpr std::int32_t root_half_bits = 0x3f3504f3;
  const auto exponent = (bits_in(magnitude(value)) - root_half_bits) >> 23;
  const F mantissa = float_with(bits_in(magnitude(value)) - (exponent << 23));
  const F t = (mantissa - 1.0F) / (mantissa + 1.0F);
  const F t2 = t * t;
  return to_float(exponent) * std::numbers::ln2_v<float> +
         2.0F * t * (1.0F + t2 * (1.0F / 3 + t2 * (1.0F / 5 + t2 / 7.0F)));
}

/// The pseudorapidity of a direction with dz/ds = `cot`.
template <class F>
DRIFTLINE_RULE F eta_of(const F& cot) {
  const F eta = logarithm(magnitude(cot) + square_root(1.0F + cot * cot));
  return where(cot < 0.0F, -eta, eta);
}

}  // namespace driftline
