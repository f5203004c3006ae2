#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace driftline::sim {

/// A fourth-order semi-Gaussian shaper, sampled once in each time bin.
class Shaper {
 public:
  /// `shaping` is the peaking time relative to ALICE's.
  explicit Shaper(double shaping)
      : peaking_time_(alice_peaking_time * shaping), bins_(static_cast<int>(std::ceil(alice_bins * shaping))) {
    const double area = peaking_time_ * 24 / 1024;
    for (int phase = 0; phase < phases; ++phase) {
      for (int bin = 0; bin < bins_; ++bin) {
        const double age = (bin + 1 - (phase + 0.5) / phases) / peaking_time_;
        samples_.push_back(static_cast<float>(std::pow(age, 4) * std::exp(-4 * age) / area));
      }
    }
  }

  [[nodiscard]] double mean_delay() const { return 1.25 * peaking_time_; }
  [[nodiscard]] int bins() const { return bins_; }

  /// The samples after a unit charge that arrived `phase`, from 0 to under 1, into its time bin.
  [[nodiscard]] std::span<const float> pulse(double phase) const {
    return std::span(samples_).subspan(static_cast<std::size_t>(phase * phases) * bins_, bins_);
  }

 private:
  static constexpr double alice_peaking_time = 0.8;  // time bins
  static constexpr int alice_bins = 4;
  static constexpr int phases = 32;

  double peaking_time_;
  int bins_;
  std::vector<float> samples_;
};

}  // namespace driftline::sim
