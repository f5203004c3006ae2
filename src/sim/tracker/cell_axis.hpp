#pragma once

#include <algorithm>
#include <cmath>

namespace driftline::sim::tracker {

/// Equal cells, centred on the sensor.
class CellAxis {
 public:
  CellAxis(double extent, double cell) : cell_(cell), count_(std::clamp(std::round(extent / cell), 1.0, 1e9)) {}

  [[nodiscard]] int cell_at(double offset) const {
    return static_cast<int>(std::clamp(offset / cell_ + count_ / 2, 0.0, count_ - 1));
  }
  [[nodiscard]] double centre_of(int first, int last) const { return (first + last + 1 - count_) / 2 * cell_; }

 private:
  double cell_;
  double count_;
};

}  // namespace driftline::sim::tracker
