#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "core/scalar_lane.hpp"
#include "driftline/tpc/geometry.hpp"
#include "driftline/tpc/settings.hpp"

namespace driftline::tpc {

/// Marks a cell of a window that holds the boundary value.
inline constexpr int boundary_cell = -1;

/// Places in one row of a window, counted from its corner. The ends are not included.
struct WindowPart {
  int first_pad = 0;
  int end_pad = 0;
  int first_time = 0;
  int end_time = 0;
};

/// Rows are centred on one another.
DRIFTLINE_RULE int pad_shift(int own_pads, int other_pads) { return (other_pads - own_pads) / 2; }

/// What to add to a pad of `row` to reach the centre of its window in row `other`. Nothing if that row is hidden.
inline std::optional<int> pad_shift(const Geometry& geometry, int row, int other) {
  if (other < 0 || other >= geometry.rows() || geometry.row(other).chamber != geometry.row(row).chamber)
    return std::nullopt;
  return pad_shift(geometry.pads(row), geometry.pads(other));
}

/// The divisors belong to O2's contract, and so stay ALICE's on any pad plane.
template <class F>
DRIFTLINE_RULE std::array<F, 3> index_data(const F& sector, const F& row, const F& pad, const F& pads) {
  return {sector / 36.0F, row / 152.0F, pad / pads};
}

inline std::array<float, 3> index_data(const Geometry& geometry, const Cell& peak) {
  return index_data<float>(peak.sector, peak.row, peak.pad, to_float(geometry.pads(peak.row)));
}

/// The cells that a network sees around a peak. Rows, pads and times here count from the window's corner.
struct WindowShape {
  explicit WindowShape(const NeuralSettings& settings)
      : rows(2 * settings.window_rows + 1),
        pads(2 * settings.window_pads + 1),
        times(2 * settings.window_times + 1),
        has_index_data(settings.index_data) {}

  [[nodiscard]] DRIFTLINE_RULE int cells() const { return rows * pads * times; }
  [[nodiscard]] DRIFTLINE_RULE int inputs() const { return cells() + (has_index_data ? 3 : 0); }
  /// A cell's place among a network's inputs.
  [[nodiscard]] int input(int row, int pad, int time) const { return (row * pads + pad) * times + time; }
  [[nodiscard]] int centre() const { return input(rows / 2, pads / 2, times / 2); }

  /// A cell's place among a FusedNetwork's integer inputs: the pads of a line lie side by side.
  [[nodiscard]] int place(int row, int pad, int time) const { return (row * times + time) * pads + pad; }

  /// The cells of `row` that hold a charge rather than the boundary value.
  [[nodiscard]] WindowPart inside(const Geometry& geometry, const Cell& peak, int row, int last_time_bin) const {
    const int other = peak.row + row - rows / 2;
    const std::optional<int> shift = pad_shift(geometry, peak.row, other);
    if (!shift) return {};
    const int corner_pad = peak.pad + *shift - pads / 2;
    const int corner_time = peak.time - times / 2;
    return {std::clamp(-corner_pad, 0, pads), std::clamp(geometry.pads(other) - corner_pad, 0, pads),
            std::clamp(-corner_time, 0, times), std::clamp(last_time_bin + 1 - corner_time, 0, times)};
  }

  int rows;
  int pads;
  int times;
  bool has_index_data;
};

}  // namespace driftline::tpc
