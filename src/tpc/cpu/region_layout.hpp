#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "driftline/tpc/raw/channel_map.hpp"

namespace driftline::tpc::cpu {

/// Links send their channels in no useful order, so a tile's samples are scattered into an image of their region and
/// read back in order. The image holds row after row, each with the cells of layout.hpp.
struct RegionLayout {
  static constexpr int lines = 256;  ///< Enough for the longest tile with the widest margins.
  static constexpr int stride_bits = 8;

  /// `map` may be null.
  explicit RegionLayout(const raw::ChannelMap* map);

  std::array<int, raw::regions + 1> rows_before{};
  std::vector<std::int32_t> row_starts;
  /// By ChannelMap::index: the channel's cell in the first line, above the stride of its row.
  std::vector<std::int32_t> channels;
  std::size_t image_cells = 0;  ///< The last belongs to no row, and takes what is to be thrown away.
};

}  // namespace driftline::tpc::cpu
