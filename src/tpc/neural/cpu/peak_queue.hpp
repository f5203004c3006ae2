#pragma once

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <array>
#include <vector>

#include "driftline/tpc/result.hpp"
#include "tpc/cpu/layout.hpp"

namespace driftline::tpc::cpu {

/// Peaks that wait for a network, as columns, so that each has a lane.
class PeakQueue {
 public:
  enum Field : std::uint8_t {
    time,
    row,
    pad,
    pads,  ///< Of its row.
    charge,
    marks,
    sees_boundary,
    is_heavy,  ///< Its window has so much charge that a sum could overflow.
    decision,
    label_cells,
    score,  ///< A float's bits, for traces.
    // Its centre of gravity, where no regressor is in use: whether it stands, and the first WaitingClusters::Fields.
    has_centre,
    centre
  };
  static constexpr int fields = centre + 4;

  int size = 0;
  int batch = 0;  ///< So many are taken at a time.

  /// A window's cells follow the fields, two to a column, in the order of WindowShape::place().
  void start(int batch_size, int window_cells) {
    size = 0;
    batch = batch_size;
    columns_ = fields + (window_cells + 1) / 2;
    stride_ = std::ptrdiff_t{((batch + slack) / 16 + 1) | 1} * 16;  // An odd number of cache lines.
    memory_.resize(static_cast<std::size_t>(columns_) * stride_);
  }

  [[nodiscard]] std::int32_t* operator[](int column) { return memory_.data() + column * stride_; }
  [[nodiscard]] const std::int32_t* operator[](int column) const { return memory_.data() + column * stride_; }
  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] std::ptrdiff_t stride() const { return stride_; }

  [[nodiscard]] Cell cell_of(int peak, std::uint8_t sector) const {
    return {sector, static_cast<std::uint16_t>((*this)[row][peak]), static_cast<std::uint16_t>((*this)[pad][peak]),
            (*this)[time][peak]};
  }

 private:
  hwy::AlignedVector<std::int32_t> memory_;
  int columns_ = 0;
  std::ptrdiff_t stride_ = 0;
};

/// A row as the windows of another see it.
struct RowInWindow {
  int first_cell;
  int shift;  ///< From a peak's pad to the middle of its window here.
  int pads;   ///< 0 if it is hidden.
};

struct NeuralScratch {
  std::array<PeakQueue, 3> queues;  ///< For the classifier, the regressor and the pair regressor.
  std::vector<RowInWindow> rows;    ///< By the peak's row, and then the window's.
  hwy::AlignedVector<float> scores;
  hwy::AlignedVector<float> outputs;
  hwy::AlignedVector<float> values;
  hwy::AlignedVector<std::int32_t> pairs;
  hwy::AlignedVector<std::int32_t> boundary_weights;
  std::vector<std::int32_t> lit_lanes;
  std::vector<std::int32_t> lit_pairs;
  std::vector<float> sums_by_peak;
  std::vector<float> tensor;
  std::vector<float> runner_outputs;
};

/// Some peaks of a queue.
struct InferenceTask {
  const Setup& setup;
  const PeakQueue& queue;
  int count;
  std::uint8_t sector;
  int last_time_bin;
  const RowInWindow* rows;  ///< As in NeuralScratch.
  int members = 0;          ///< If set, only the outputs of the peaks that give so many clusters are read.

  /// The cells of that row of a peak's window that hold a charge rather than the boundary value.
  [[nodiscard]] WindowPart inside(int peak, int row) const {
    const WindowShape& shape = setup.neural.shape;
    const RowInWindow& other = rows[queue[PeakQueue::row][peak] * shape.rows + row];
    const int corner_pad = queue[PeakQueue::pad][peak] + other.shift - shape.pads / 2;
    const int corner_time = queue[PeakQueue::time][peak] - shape.times / 2;
    return {std::clamp(-corner_pad, 0, shape.pads), std::clamp(other.pads - corner_pad, 0, shape.pads),
            std::clamp(-corner_time, 0, shape.times), std::clamp(last_time_bin + 1 - corner_time, 0, shape.times)};
  }
};

std::vector<RowInWindow> rows_in_windows(const Setup& setup, const LineLayout& layout);

/// Writes the cells of `count` peaks from `first`, as ratios to the peak's charge, in their places among the inputs.
using WriteCharges = void (*)(const InferenceTask& task, int first, int count, float* tensor);

/// Writes output k of peak i to `outputs`[k * stride + i], as the queue lays out its columns.
void run_in_floats(const nn::Runner& runner, const InferenceTask& task, WriteCharges write_charges,
                   NeuralScratch& scratch, float* outputs);

void add_windows(const InferenceTask& task, WriteCharges write_charges, std::vector<PeakWindow>& windows);

}  // namespace driftline::tpc::cpu
