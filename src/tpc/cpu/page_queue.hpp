#pragma once

#include <algorithm>
#include <array>
#include <variant>
#include <vector>

#include "core/buffer.hpp"
#include "driftline/tpc/raw/channel_map.hpp"
#include "driftline/tpc/raw/walk.hpp"
#include "tpc/cpu/layout.hpp"
#include "tpc/fragments.hpp"

namespace driftline::tpc::cpu {

/// One endpoint's samples, decoded a page at a time, until the sweep comes to their time bins.
class PageQueue {
 public:
  static constexpr int never = INT32_MAX;

  struct Block {
    std::int32_t time;
    int first;
    int count;
  };

  /// Leaves out what lies outside `wanted`.
  void start(std::span<const raw::Page> endpoint, const TimeRange& wanted);

  /// The earliest time bin that may still have a sample.
  [[nodiscard]] int next_time() const { return std::min(next_block_time(), next_page_time()); }
  [[nodiscard]] int next_block_time() const { return next_block_ < blocks_.size() ? blocks_[next_block_].time : never; }
  [[nodiscard]] int next_page_time() const {
    return next_page < pages.size() && pages[next_page].first_time < wanted_.end ? pages[next_page].first_time : never;
  }
  const Block& pop() { return blocks_[next_block_++]; }

  /// These two come before and after the walk of a page.
  void drop_used_blocks();
  void sort_blocks();

  /// Makes room for a block's cells and samples, and returns where they go. -1 if it is not wanted.
  int add(std::int32_t time, int count) {
    if (!wanted_.contains(time) || count == 0) return -1;
    const int first = size_;
    size_ += count;
    cells.reserve(size_ + 2 * slack, first);
    samples.reserve(size_ + 2 * slack, first);
    blocks_.push_back({time, first, count});
    return first;
  }

  std::span<const raw::Page> pages;
  std::size_t next_page = 0;
  std::variant<std::monostate, raw::RowWalker, raw::ImprovedWalker, raw::DenseWalker> walker;
  Buffer<std::uint16_t> cells;  ///< ALICE's line is short enough for these.
  Buffer<std::uint16_t> samples;

 private:
  TimeRange wanted_{};
  std::vector<Block> blocks_;
  std::size_t next_block_ = 0;
  int size_ = 0;
};

/// The cell of each channel, by ChannelMap::index, with slack. Empty without a map.
std::vector<std::uint16_t> cells_of_channels(const raw::ChannelMap* map, const LineLayout& layout);

}  // namespace driftline::tpc::cpu
