#include "tpc/cpu/region_layout.hpp"

#include <algorithm>

#include "tpc/cpu/layout.hpp"
#include "tpc/cpu/tile.hpp"
#include "tpc/raw/alice_plane.hpp"
#include "tpc/rules/neighbourhood.hpp"

namespace driftline::tpc::cpu {

static_assert(longest_tile + 2 * (max_window_times + sharing_time_reach) <= RegionLayout::lines);

RegionLayout::RegionLayout(const raw::ChannelMap* map) {
  const Geometry& plane = raw::alice_plane();
  for (int region = 0; region < raw::regions; ++region) {
    const raw::EndpointLayout& upper = raw::endpoint_layout(region, 1);
    rows_before.at(region + 1) = upper.first_row + upper.rows;
    std::int32_t start = 0;
    for (int row = rows_before.at(region); row < rows_before.at(region + 1); ++row) {
      row_starts.push_back(start);
      start += lines * (plane.pads(row) + line_gap) + std::int32_t{list_slack};
    }
    image_cells = std::max<std::size_t>(image_cells, start + 1);
  }
  if (map == nullptr) return;
  for (int channel = 0; channel < raw::ChannelMap::channels; ++channel) {
    const int row = map->rows()[channel];
    channels.push_back((row_starts[row] + line_gap + map->pads()[channel]) << stride_bits |
                       (plane.pads(row) + line_gap));
  }
}

}  // namespace driftline::tpc::cpu
