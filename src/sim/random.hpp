#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>

namespace driftline::sim {

/// SplitMix64. Starting a stream costs nothing, so each piece of work has its own and threads cannot change a result.
class Random {
 public:
  Random(std::initializer_list<std::uint64_t> stream) {
    for (const std::uint64_t part : stream) state_ = bits() ^ part;
  }

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  /// Never 0 or 1.
  double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  int below(int count) { return static_cast<int>(uniform() * count); }
  bool chance(double probability) { return uniform() < probability; }
  double exponential() { return -std::log(uniform()); }
  /// From a table of quantiles, so its tails end at 4 sigma.
  float normal() { return quantiles_[bits() >> (64 - quantile_bits)]; }

 private:
  static constexpr int quantile_bits = 14;
  static const float* normal_quantiles();

  std::uint64_t state_ = 0;
  const float* quantiles_ = normal_quantiles();
};

}  // namespace driftline::sim
