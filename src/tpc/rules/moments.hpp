#pragma once

#include "tpc/rules/neighbourhood.hpp"

namespace driftline::tpc {

/// Sums of charge times offset and times its square, along one axis.
template <class I>
struct AxisSums {
  I first;
  I second;
};

/// O2 adds these up in floats, but they stay below 2^24, so integers in any order give the same values.
template <class I>
struct Moments {
  I total;
  AxisSums<I> pad;
  AxisSums<I> time;
};

/// `profile` holds the charge at offsets -2 to 2.
template <class I>
DRIFTLINE_RULE AxisSums<I> axis_sums(const I (&profile)[5]) {
  const I outer_difference = profile[4] - profile[0];
  return {profile[3] - profile[1] + outer_difference + outer_difference,
          profile[3] + profile[1] + ((profile[4] + profile[0]) << 2)};
}

template <class I>
DRIFTLINE_RULE Moments<I> moments_of(const I (&by_pad)[5], const I (&by_time)[5]) {
  return {by_pad[0] + by_pad[1] + by_pad[2] + by_pad[3] + by_pad[4], axis_sums(by_pad), axis_sums(by_time)};
}

template <class I>
DRIFTLINE_RULE Moments<I> moments_of(const Neighbourhood<I, 2, 2>& charge) {
  I by_pad[5];
  I by_time[5];
  DRIFTLINE_UNROLL
  for (int d = -2; d <= 2; ++d) {
    by_pad[d + 2] = charge(d, -2) + charge(d, -1) + charge(d, 0) + charge(d, 1) + charge(d, 2);
    by_time[d + 2] = charge(-2, d) + charge(-1, d) + charge(0, d) + charge(1, d) + charge(2, d);
  }
  return moments_of(by_pad, by_time);
}

template <class F>
struct Spread {
  F mean;
  F sigma;
};

/// Rounds after every operation, as O2 does.
template <class I>
DRIFTLINE_RULE auto spread_of(const AxisSums<I>& sums, const I& total) {
  const auto weight = to_float(total);
  auto mean = to_float(sums.first) / weight;
  return Spread<decltype(mean)>{mean, square_root(to_float(sums.second) / weight - mean * mean)};
}

}  // namespace driftline::tpc
