#include "tpc/cell_order.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

namespace driftline::tpc {
namespace {

constexpr auto key_in = [](const hwy::uint128_t& entry) { return entry.hi; };

}  // namespace

std::uint64_t CellOrder::key_of(const Cell& cell) {
  return std::uint64_t{cell.sector} << sector_shift | static_cast<std::uint64_t>(cell.time) << time_shift |
         std::uint64_t{cell.row} << row_shift | cell.pad;
}

CellOrder::CellOrder(const DigitView& digits) {
  // The charge travels with its key: fetching it afterwards would miss the cache once per digit.
  entries_.reserve(digits.size());
  for (std::size_t digit = 0; digit < digits.size(); ++digit) {
    entries_.push_back(
        {.lo = digit << 32 | std::bit_cast<std::uint32_t>(digits.charge[digit]), .hi = key_of(digits.cell(digit))});
  }
  if (!std::ranges::is_sorted(entries_, {}, key_in)) {
    hwy::VQSort(entries_.data(), entries_.size(), hwy::SortAscending{});
  }
}

std::size_t CellOrder::lower_bound(const Cell& cell) const {
  return std::ranges::lower_bound(entries_, key_of(cell), {}, key_in) - entries_.begin();
}

Digits CellOrder::sorted_digits() const {
  Digits sorted;
  sorted.reserve(size());
  for (std::size_t place = 0; place < size(); ++place) sorted.add(cell(place), charge(place));
  return sorted;
}

}  // namespace driftline::tpc
