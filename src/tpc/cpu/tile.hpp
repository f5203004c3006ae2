#pragma once

#include <cstddef>
#include <cstdint>

#include "tpc/fragments.hpp"
#include "tpc/setup.hpp"

namespace driftline::tpc::cpu {

// Longer tiles spend less on their margins and shorter ones fit the caches better.
inline constexpr int longest_tile = 208;
inline constexpr int shortest_tile = 8;
inline constexpr std::size_t most_digits_per_tile = 400'000;

struct DigitRange {
  std::size_t first;
  std::size_t end;

  [[nodiscard]] std::size_t size() const { return end - first; }
};

/// The unit of work: all the rows of one sector over some time bins.
struct Tile {
  TimeRange times;
  DigitRange digits;  ///< Unused for pages.
};

/// For `digits` spread over `span` time bins. Equal tiles, and as many for each thread, let all threads end together.
int tile_length(std::int64_t span, std::size_t digits, const Setup& setup, int threads);

}  // namespace driftline::tpc::cpu
