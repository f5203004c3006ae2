#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "driftline/lst/objects.hpp"
#include "lst/rules/site.hpp"

namespace driftline::lst {

inline float squared_distance(const Direction& a, const Direction& b) {
  return squared(a.eta - b.eta) + squared(angle_between(a.phi, b.phi));
}

inline Direction seen_from_origin(const Vector3<float>& point) {
  return {eta_of(point.z / (transverse(point) + 1e-6F)), angle_of(point.x, point.y)};
}

/// A grid in eta and phi.
class DirectionIndex {
 public:
  struct Point {
    Direction direction;
    std::int32_t object;
  };

  /// An exhaustive index has a single cell, as a check of the grid.
  DirectionIndex(std::span<const Point> points, bool exhaustive);

  /// Whether `test(object)` holds for any point within `reach` of `centre` in both eta and phi.
  template <class Test>
  [[nodiscard]] bool any_near(const Direction& centre, const Direction& reach, Test test) const {
    constexpr float rounding = 1e-4F;
    const int first_column = column_of(centre.phi - reach.phi - rounding);
    const int columns = std::min(column_of(centre.phi + reach.phi + rounding) - first_column + 1, size_);
    const int start = first_column & (size_ - 1);
    const int before_seam = std::min(columns, size_ - start);
    const auto any_in = [&](int first_cell, int cells) {
      return std::any_of(points_.begin() + starts_[first_cell], points_.begin() + starts_[first_cell + cells],
                         [&](const Point& point) {
                           return magnitude(point.direction.eta - centre.eta) <= reach.eta &&
                                  angle_between(point.direction.phi, centre.phi) <= reach.phi && test(point.object);
                         });
    };
    const int last_row = row_of(centre.eta + reach.eta + rounding);
    for (int row = row_of(centre.eta - reach.eta - rounding); row <= last_row; ++row) {
      if (any_in(row * size_ + start, before_seam) || any_in(row * size_, columns - before_seam)) return true;
    }
    return false;
  }

  template <class Visit>
  void for_each_near(const Direction& centre, const Direction& reach, Visit visit) const {
    std::ignore = any_near(centre, reach, [&](std::int32_t object) {
      visit(object);
      return false;
    });
  }

 private:
  [[nodiscard]] int row_of(float eta) const {
    return static_cast<int>(std::clamp((eta - least_eta_) * rows_per_eta_, 0.0F, to_float(size_ - 1)));
  }
  /// Counted from two turns back, so that it is never negative.
  [[nodiscard]] int column_of(float phi) const {
    return static_cast<int>((std::clamp(phi, -3 * pi, 3 * pi) * (1 / (2 * pi)) + 2) * to_float(size_));
  }

  int size_;  ///< Rows and columns, a power of two.
  float least_eta_ = 0;
  float rows_per_eta_ = 0;
  std::vector<std::int32_t> starts_;
  std::vector<Point> points_;
};

}  // namespace driftline::lst
