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
      const int bin = time & (slab_bins - 1);
      if (bin == 0) slab = slab_at(piece.slabs, time);
      int charge = boundary_cell;
      if (has_pad && time >= 0 && time <= piece.last_time_bin)
        charge = slab < 0 ? 0 : charges[(slab * piece.plane.pads() + row.first_pad + pad) * slab_bins + bin];
      visit(time - first_time, charge);
    }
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
