#include "lst/direction_index.hpp"

#include <bit>
#include <numeric>

namespace driftline::lst {

DirectionIndex::DirectionIndex(std::span<const Point> points, bool exhaustive)
    : size_(exhaustive ? 1 : 1 << (std::bit_width(2 * points.size()) / 2)),
      starts_(size_ * size_ + 1),
      points_(points.size()) {
  if (!points.empty()) {
    constexpr float max_eta = 4;
    const auto [least, most] = std::ranges::minmax(points, {}, [](const Point& point) { return point.direction.eta; });
    least_eta_ = std::clamp(least.direction.eta, -max_eta, max_eta);
    rows_per_eta_ = to_float(size_) / (std::clamp(most.direction.eta, -max_eta, max_eta) - least_eta_ + 0.1F);
  }
  const auto cell_of = [&](const Point& point) {
    return row_of(point.direction.eta) * size_ + (column_of(point.direction.phi) & (size_ - 1));
  };
  for (const Point& point : points) ++starts_[cell_of(point)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (const Point& point : points) points_[--starts_[cell_of(point)]] = point;
}

}  // namespace driftline::lst
