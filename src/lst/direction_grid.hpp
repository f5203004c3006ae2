#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "driftline/lst/objects.hpp"
#include "lst/rules/measurement.hpp"

namespace driftline::lst {

DRIFTLINE_RULE float squared_distance(const Direction& a, const Direction& b) {
  return squared(a.eta - b.eta) + squared(angle_between(a.phi, b.phi));
}

DRIFTLINE_RULE Direction seen_from_origin(const Vector3<float>& point) {
  return {eta_of(point.z / (transverse(point) + 1e-6F)), angle_of(point.x, point.y)};
}

/// Borrowed points, by their cell in eta and phi. What a search finds does not depend on the grid's shape.
struct DirectionGrid {
  static constexpr float max_eta = 4;

  struct Point {
    Direction direction;
    std::int32_t object;
  };

  int size = 1;  ///< Rows and columns, a power of two.
  float least_eta = 0;
  float rows_per_eta = 0;
  std::span<const std::uint32_t> starts;
  std::span<const Point> points;

  /// Without its points.
  static DirectionGrid shaped_for(std::size_t count, float least_eta, float most_eta) {
    const int size = 1 << (std::bit_width(2 * count) / 2);
    return {size, least_eta, to_float(size) / (most_eta - least_eta + 0.1F)};
  }

  [[nodiscard]] DRIFTLINE_RULE int cell_of(const Direction& direction) const {
    return row_of(direction.eta) * size + (column_of(direction.phi) & (size - 1));
  }

  /// Whether `test(object)` holds for any point within `reach` of `centre` in both eta and phi.
  template <class Test>
  [[nodiscard]] DRIFTLINE_RULE bool any_near(const Direction& centre, const Direction& reach, Test test) const {
    constexpr float rounding = 1e-4F;
    const int first_column = column_of(centre.phi - reach.phi - rounding);
    const int columns = minimum(column_of(centre.phi + reach.phi + rounding) - first_column + 1, size);
    const int start = first_column & (size - 1);
    const int before_seam = minimum(columns, size - start);
    const int last_row = row_of(centre.eta + reach.eta + rounding);
    for (int row = row_of(centre.eta - reach.eta - rounding); row <= last_row; ++row) {
      for (int side = 0; side < (columns > before_seam ? 2 : 1); ++side) {
        const int cell = row * size + (side == 0 ? start : 0);
        const std::uint32_t end = starts[cell + (side == 0 ? before_seam : columns - before_seam)];
        for (std::uint32_t place = starts[cell]; place < end; ++place) {
          const Point& point = points[place];
          if (magnitude(point.direction.eta - centre.eta) <= reach.eta &&
              angle_between(point.direction.phi, centre.phi) <= reach.phi && test(point.object))
            return true;
        }
      }
    }
    return false;
  }

  template <class Visit>
  DRIFTLINE_RULE void for_each_near(const Direction& centre, const Direction& reach, Visit visit) const {
    static_cast<void>(any_near(centre, reach, [&](std::int32_t object) {
      visit(object);
      return false;
    }));
  }

  [[nodiscard]] DRIFTLINE_RULE int row_of(float eta) const {
    return static_cast<int>(minimum(maximum((eta - least_eta) * rows_per_eta, 0.0F), to_float(size - 1)));
  }
  /// Counted from two turns back, so that it is never negative.
  [[nodiscard]] DRIFTLINE_RULE int column_of(float phi) const {
    return static_cast<int>((minimum(maximum(phi, -3 * pi), 3 * pi) * (1 / (2 * pi)) + 2) * to_float(size));
  }
};

}  // namespace driftline::lst
