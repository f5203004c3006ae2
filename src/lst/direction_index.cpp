#include "lst/direction_index.hpp"

#include <algorithm>
#include <numeric>

namespace driftline::lst {

DirectionIndex::DirectionIndex(std::span<const Point> points, bool exhaustive) : points_(points.size()) {
  if (!exhaustive && !points.empty()) {
    const auto eta_of = [](const Point& point) {
      return std::clamp(point.direction.eta, -DirectionGrid::max_eta, DirectionGrid::max_eta);
    };
    const auto [least, most] = std::ranges::minmax(points, {}, eta_of);
    shape_ = DirectionGrid::shaped_for(points.size(), eta_of(least), eta_of(most));
  }
  starts_.resize(shape_.size * shape_.size + 1);
  for (const Point& point : points) ++starts_[shape_.cell_of(point.direction)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const Point& point : points) points_[--starts_[shape_.cell_of(point.direction)]] = point;
}

}  // namespace driftline::lst
