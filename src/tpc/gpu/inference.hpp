#pragma once

#include "tpc/gpu/stages.hpp"

namespace driftline::tpc::on_gpu {

/// The windows of some peaks. A line of a window is one pad of one row, over all its time bins.
struct Windows {
  Piece piece;
  WindowShape shape;
  Span<const std::uint16_t> charges;
  Span<const Found> peaks;
  Span<const std::uint32_t> chosen;  ///< Among the peaks.

  [[nodiscard]] DRIFTLINE_RULE const Found& peak(int sample) const { return peaks[chosen[sample]]; }

  /// Calls visit(time bin of the window, charge or boundary_cell).
  template <class Visit>
  DRIFTLINE_RULE void for_each_in_line(int sample, int line, Visit visit) const {
    const Found& centre = peak(sample);
    const Row own = piece.plane.rows[centre.row];
    const int number = centre.row + line / shape.pads - shape.rows / 2;
    const bool has_row = number >= 0 && number < piece.plane.rows.size();
    const Row row = has_row ? piece.plane.rows[number] : own;
    const int pad = centre.traced.peak_pad + pad_shift(own.pads, row.pads) + line % shape.pads - shape.pads / 2;
    const bool has_pad = has_row && row.chamber == own.chamber && pad >= 0 && pad < row.pads;
    const int first_time = centre.traced.peak_time - shape.times / 2;
    int slab = slab_at(piece.slabs, first_time);
    for (int time = first_time; time < first_time + shape.times; ++time) {
      if (time % slab_bins == 0) slab = slab_at(piece.slabs, time);
      int charge = boundary_cell;
      if (has_pad && time >= 0 && time <= piece.last_time_bin)
        charge = slab < 0 ? 0 : charges[piece.cell_of(slab, row.first_pad + pad, time)];
      visit(time - first_time, charge);
    }
  }

  /// The peak and the cells that touch it. Those outside the row or the frame are empty.
  [[nodiscard]] DRIFTLINE_RULE Neighbourhood<int, 1, 1> around_peak(int sample) const {
    const Found& centre = peak(sample);
    const Row row = piece.plane.rows[centre.row];
    Neighbourhood<int, 1, 1> cells;
    DRIFTLINE_UNROLL
    for (int dt = -1; dt <= 1; ++dt) {
      const int time = centre.traced.peak_time + dt;
      const int slab = slab_at(piece.slabs, time);
      DRIFTLINE_UNROLL
      for (int dp = -1; dp <= 1; ++dp) {
        const int pad = centre.traced.peak_pad + dp;
        const bool exists = slab >= 0 && pad >= 0 && pad < row.pads;
        cells(dp, dt) = exists ? charges[piece.cell_of(slab, row.first_pad + pad, time)] : 0;
      }
    }
    return cells;
  }

  [[nodiscard]] DRIFTLINE_RULE std::array<float, 3> index_values(int sample) const {
    const Found& centre = peak(sample);
    return index_data<float>(piece.sector, centre.row, centre.traced.peak_pad,
                             to_float(piece.plane.rows[centre.row].pads));
  }
};

/// A row for each sample.
struct Outputs {
  Span<const float> values;
  int stride;

  DRIFTLINE_RULE const float* operator[](int sample) const { return &values[std::int64_t{sample} * stride]; }
};

/// 0, 1, 2, ...
Span<std::uint32_t> every_one_of(gpu::Queue& queue, int count);

Outputs evaluate(gpu::Queue& queue, const Network& network, const Windows& windows);

}  // namespace driftline::tpc::on_gpu
