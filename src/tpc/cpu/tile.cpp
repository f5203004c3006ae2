#include "tpc/cpu/tile.hpp"

#include <algorithm>

#include "tpc/cpu/layout.hpp"

namespace driftline::tpc::cpu {

static_assert((shortest_tile + 2 * time_reach) * (max_pads_per_row + line_gap) < max_image_cells);

int tile_length(std::int64_t span, std::size_t digits, const Setup& setup, int threads) {
  const auto divide_up = [](std::size_t count, std::size_t divisor) { return (count + divisor - 1) / divisor; };
  const int most_lines = (max_image_cells - 1) / (setup.geometry.longest_row() + line_gap);
  const int longest = std::clamp(most_lines - 2 * setup.time_margin, shortest_tile, longest_tile);
  const std::size_t needed = std::max(divide_up(span, longest), divide_up(digits, most_digits_per_tile));
  return std::max(shortest_tile, static_cast<int>(divide_up(span, divide_up(needed, threads) * threads)));
}

}  // namespace driftline::tpc::cpu
