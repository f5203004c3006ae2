#include "tpc/cpu/tile.hpp"

#include <algorithm>
#include <utility>

#include "tpc/cpu/layout.hpp"

namespace driftline::tpc::cpu {
namespace {

// Longer tiles spend less on their margins and shorter ones fit the caches better.
constexpr int longest_tile = 208;
constexpr int shortest_tile = 8;
constexpr std::size_t most_digits_per_tile = 400'000;

static_assert((shortest_tile + 2 * time_reach) * (max_pads_per_row + line_gap) < max_image_cells);

/// Like std::lower_bound, but harmless on values that turn out not to be sorted.
template <class T>
std::size_t bisect(std::span<const T> values, DigitRange range, int bound) {
  while (range.first < range.end) {
    const std::size_t middle = range.first + range.size() / 2;
    if (values[middle] < bound) {
      range.first = middle + 1;
    } else {
      range.end = middle;
    }
  }
  return range.first;
}

std::size_t divide_up(std::size_t count, std::size_t divisor) { return (count + divisor - 1) / divisor; }

}  // namespace

std::vector<Sector> split_into_sectors(const DigitView& digits, const Geometry& geometry) {
  std::vector<Sector> sectors;
  for (std::size_t first = 0; first < digits.size(); first = sectors.back().digits.end) {
    const std::uint8_t number = digits.sector[first];
    const std::size_t end = bisect(digits.sector, {first + 1, digits.size()}, number + 1);
    if (number >= geometry.sectors() || digits.time[first] < 0 || digits.time[end - 1] > max_time_bin) {
      throw IrregularDigits();
    }
    sectors.push_back({number, {first, end}});
  }
  return sectors;
}

DigitRange digits_in(const DigitView& digits, const DigitRange& range, const TimeRange& times) {
  const std::size_t first = bisect(digits.time, range, times.begin);
  return {first, bisect(digits.time, {first, range.end}, times.end)};
}

TilePlanner::TilePlanner(const DigitView& digits, const DigitRange& range, const Geometry& geometry, int threads,
                         std::function<int(int)> limit_after, int time_margin)
    : digits_(digits), left_(range), limit_after_(std::move(limit_after)) {
  if (range.size() == 0) return;
  const std::int64_t span = std::int64_t{digits.time[range.end - 1]} - digits.time[range.first] + 1;
  if (span < 1) throw IrregularDigits();
  const int longest =
      std::min(longest_tile, (max_image_cells - 1) / (geometry.longest_row() + line_gap) - 2 * time_margin);
  // Equal tiles, and as many for each thread, let all threads end together.
  const std::size_t needed = std::max(divide_up(span, longest), divide_up(range.size(), most_digits_per_tile));
  length_ = std::max(shortest_tile, static_cast<int>(divide_up(span, divide_up(needed, threads) * threads)));
}

bool TilePlanner::next(Tile& tile) {
  if (left_.size() == 0) return false;
  const int begin = digits_.time[left_.first];
  if (begin < 0 || begin > max_time_bin) throw IrregularDigits();
  int end = begin + length_;
  if (const std::size_t too_far = left_.first + most_digits_per_tile * 5 / 4; too_far < left_.end) {
    end = std::clamp(digits_.time[too_far], begin + shortest_tile, end);
  }
  end = std::min(end, limit_after_(begin));
  if (end <= begin) throw IrregularDigits();
  const DigitRange taken{left_.first, bisect(digits_.time, {left_.first + 1, left_.end}, end)};
  left_.first = taken.end;
  tile = {{begin, std::clamp(digits_.time[taken.end - 1], begin, end - 1) + 1}, taken};
  return true;
}

}  // namespace driftline::tpc::cpu
