#pragma once

#include <vector>

#include "lst/direction_grid.hpp"

namespace driftline::lst {

/// A grid that owns its points.
class DirectionIndex {
 public:
  using Point = DirectionGrid::Point;

  /// An exhaustive index has a single cell, as a check of the grid.
  DirectionIndex(std::span<const Point> points, bool exhaustive);

  /// It stays valid if the index is moved.
  [[nodiscard]] DirectionGrid grid() const {
    return {shape_.size, shape_.least_eta, shape_.rows_per_eta, starts_, points_};
  }

 private:
  DirectionGrid shape_;
  std::vector<std::uint32_t> starts_;
  std::vector<Point> points_;
};

}  // namespace driftline::lst
