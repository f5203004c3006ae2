#pragma once

// An index by direction. What a search finds does not depend on the grid's shape.

#include <bit>

#include "core/column.hpp"
#include "tracking/detector/azimuth_column.hpp"

namespace driftline::tracking {

using CellId = Index<struct CellTag>;

/// Cells in eta and phi. The outermost rows take all that lies beyond.
struct DirectionCells {
  static constexpr float max_eta = 4;

  int size = 1;  ///< Rows and columns, a power of two.
  float least_eta = 0;
  float rows_per_eta = 0;

  /// With one or two cells for each of `count` points.
  static DirectionCells shaped_for(std::size_t count, float least_eta = -max_eta, float most_eta = max_eta) {
    constexpr float least_span = 0.1F;  // Margin: the points may all have one eta.
    const int size = 1 << (std::bit_width(2 * count) / 2);
    return {size, least_eta, to_float(size) / (most_eta - least_eta + least_span)};
  }

  [[nodiscard]] DRIFTLINE_RULE Rows<CellId> all() const { return {size * size}; }
  [[nodiscard]] DRIFTLINE_RULE CellId cell_of(const Direction& direction) const {
    return {row_of(direction.eta) * size + (column_of(direction.phi) & (size - 1))};
  }

  /// Whether test(Range<CellId>) holds for any of the runs of cells that cover `reach` around `centre`.
  template <class Test>
  [[nodiscard]] DRIFTLINE_RULE bool any_run_near(const Direction& centre, const Direction& reach, Test test) const {
    constexpr float rounding = 1e-4F;  // Margin.
    const int first_column = column_of(centre.phi - reach.phi - rounding);
    const int columns = minimum(column_of(centre.phi + reach.phi + rounding) - first_column + 1, size);
    const int start = first_column & (size - 1);
    const int before_seam = minimum(columns, size - start);
    const int last_row = row_of(centre.eta + reach.eta + rounding);
    for (int row = row_of(centre.eta - reach.eta - rounding); row <= last_row; ++row) {
      for (int side = 0; side < (columns > before_seam ? 2 : 1); ++side) {
        const CellId first{row * size + (side == 0 ? start : 0)};
        if (test(Range<CellId>{first, first + (side == 0 ? before_seam : columns - before_seam)})) return true;
      }
    }
    return false;
  }

  [[nodiscard]] DRIFTLINE_RULE int row_of(float eta) const {
    return static_cast<int>(minimum(maximum((eta - least_eta) * rows_per_eta, 0.0F), to_float(size - 1)));
  }
  [[nodiscard]] DRIFTLINE_RULE int column_of(float phi) const {
    return azimuth_column(minimum(maximum(phi, -3 * pi), 3 * pi), size);
  }
};

template <class Id>
struct Heading {
  Direction direction;
  Id object;
};

/// Borrowed objects by their cell.
template <class Id>
struct DirectionGrid {
  DirectionCells cells;
  Groups<CellId, Heading<Id>> headings;

  /// Whether test(object) holds for any that is_near().
  template <class Test>
  [[nodiscard]] DRIFTLINE_RULE bool any_near(const Direction& centre, const Direction& reach, Test test) const {
    return cells.any_run_near(centre, reach, [&](Range<CellId> run) {
      // NOLINTNEXTLINE(readability-use-anyofallof): the standard algorithms are not for kernels.
      for (const Heading<Id>& heading : headings.items[headings.ranges[run]]) {
        if (is_near(heading.direction, centre, reach) && test(heading.object)) return true;
      }
      return false;
    });
  }
};

/// `objects` is anything with any_near().
template <class Objects, class Visit>
DRIFTLINE_RULE void for_each_near(const Objects& objects, const Direction& centre, const Direction& reach,
                                  Visit visit) {
  static_cast<void>(objects.any_near(centre, reach, [&](auto object) {
    visit(object);
    return false;
  }));
}

}  // namespace driftline::tracking
