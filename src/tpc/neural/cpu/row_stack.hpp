#pragma once

#include <vector>

#include "tpc/fragments.hpp"
#include "tpc/neural/cpu/kernels.hpp"

namespace driftline::tpc::cpu {

/// The charges of the last few rows of a tile, as many as a window has. Each row lies in the middle of a plane that is
/// wide enough for any window, so reading one needs no bounds check. Cells that do not exist are 0.
class RowStack {
 public:
  void start_tile(const Setup& setup, const NeuralKernels& kernels, const TimeRange& lines, int last_time_bin);
  /// Rows must come in order, and take the place of the oldest. Those without digits may be left out.
  void add_row(int row, const ImageView& image);
  /// Adds peaks of one row and their windows to `group`. The last row that they see must be the last one added.
  void add_windows(std::span<Peak> peaks, PeakGroup& group);

 private:
  [[nodiscard]] int first_pad_of(int row) const;
  [[nodiscard]] std::size_t plane_of(int row) const { return row % rows_in_planes_.size(); }
  void mark_boundaries(std::span<Peak> peaks) const;

  const Setup* setup_ = nullptr;
  const NeuralKernels* kernels_ = nullptr;
  TimeRange lines_{};
  int last_time_bin_ = 0;
  int stride_ = 0;
  std::size_t plane_size_ = 0;
  Buffer<std::int16_t> planes_;
  std::vector<int> rows_in_planes_;
  std::vector<std::int32_t> block_offsets_;
  std::vector<std::int16_t> masks_;
};

}  // namespace driftline::tpc::cpu
