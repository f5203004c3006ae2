#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

// Of nothing, each of these is NaN.

namespace driftline::truth {

inline double quantile_of(std::vector<double> values, double share_below) {
  if (values.empty()) return std::numeric_limits<double>::quiet_NaN();
  std::ranges::sort(values);
  const double place = share_below * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], place - std::floor(place));
}

/// Half the width of the central 68%, over the median: a Gaussian's relative sigma, but blind to the tails.
inline double relative_spread(const std::vector<double>& values) {
  return (quantile_of(values, 0.84) - quantile_of(values, 0.16)) / (2 * quantile_of(values, 0.5));
}

inline double share_of(std::size_t part, std::size_t whole) {
  return whole == 0 ? std::numeric_limits<double>::quiet_NaN() : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace driftline::truth
