#include "tpc/neural/cpu/row_stack.hpp"

#include <algorithm>
#include <utility>

namespace driftline::tpc::cpu {
namespace {

constexpr int no_row = -1;
constexpr int slots_in_widest_vector = 32;

}  // namespace

void RowStack::start_tile(const Setup& setup, const NeuralKernels& kernels, const TimeRange& lines, int last_time_bin) {
  const WindowShape& shape = setup.neural.shape;
  setup_ = &setup;
  kernels_ = &kernels;
  lines_ = lines;
  last_time_bin_ = last_time_bin;
  stride_ = setup.geometry.longest_row() + shape.pads + 1;
  plane_size_ = static_cast<std::size_t>(stride_) * lines.length() + list_slack;
  planes_.reserve(shape.rows * plane_size_);
  rows_in_planes_.assign(shape.rows, no_row);
  masks_.resize(hwy::RoundUpTo(shape.slots(), slots_in_widest_vector));
  block_offsets_.resize(masks_.size() / WindowShape::block_pads);
}

/// Centring rounds twice here and once in pad_shift(), so a window can lie one pad further out.
int RowStack::first_pad_of(int row) const {
  return setup_->neural.shape.pads / 2 + 1 + (setup_->geometry.longest_row() - setup_->geometry.pads(row)) / 2;
}

void RowStack::add_row(int row, const ImageView& image) {
  rows_in_planes_[plane_of(row)] = row;
  std::int16_t* plane = planes_.data() + plane_of(row) * plane_size_;
  std::fill_n(plane, plane_size_, 0);
  const int lines = std::min(lines_.end, last_time_bin_ + 1) - lines_.begin;
  kernels_->copy_charges({*setup_, image, row, lines_.begin}, lines, plane + first_pad_of(row), stride_);
}

void RowStack::add_windows(std::span<Peak> peaks, PeakGroup& group) {
  const WindowShape& shape = setup_->neural.shape;
  const int own_row = peaks.front().row;
  // Blocks that are masked out are read all the same, so they need a place that has been written.
  std::ranges::fill(block_offsets_, plane_of(own_row) * plane_size_);
  std::ranges::fill(masks_, 0);
  for (int row = 0; row < shape.rows; ++row) {
    const int other = own_row + row - shape.rows / 2;
    const std::optional<int> shift = pad_shift(setup_->geometry, own_row, other);
    if (!shift || rows_in_planes_[plane_of(other)] != other) continue;
    const int corner = static_cast<int>(plane_of(other) * plane_size_) + first_pad_of(other) + *shift - shape.pads / 2;
    for (int time = 0; time < shape.times; ++time) {
      std::fill_n(&masks_[shape.slot(row, 0, time)], shape.pads, -1);
      for (int pad = 0; pad < shape.pads; pad += WindowShape::block_pads) {
        block_offsets_[shape.slot(row, pad, time) / WindowShape::block_pads] =
            corner + (time - shape.times / 2) * stride_ + pad;
      }
    }
  }
  mark_boundaries(peaks);
  group.peaks.insert(group.peaks.end(), peaks.begin(), peaks.end());
  kernels_->gather_windows(peaks, {planes_.data(), stride_, lines_.begin, block_offsets_, masks_.data()}, group);
}

void RowStack::mark_boundaries(std::span<Peak> peaks) const {
  const WindowShape& shape = setup_->neural.shape;
  const Geometry& geometry = setup_->geometry;
  const int own_row = peaks.front().row;
  int first_pad = 0;
  int end_pad = geometry.pads(own_row);
  for (int other = own_row - shape.rows / 2; other <= own_row + shape.rows / 2; ++other) {
    const std::optional<int> shift = pad_shift(geometry, own_row, other);
    first_pad = std::max(first_pad, shape.pads / 2 - shift.value_or(0));
    end_pad = shift ? std::min(end_pad, geometry.pads(other) - shape.pads / 2 - *shift) : 0;
  }
  const TimeRange times{shape.times / 2, last_time_bin_ + 1 - shape.times / 2};
  for (Peak& peak : peaks)
    peak.sees_boundary =
        std::cmp_less(peak.pad, first_pad) || std::cmp_greater_equal(peak.pad, end_pad) || !times.contains(peak.time);
}

}  // namespace driftline::tpc::cpu
