#pragma once

#include <hwy/base.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "driftline/tpc/digits.hpp"

namespace driftline::tpc {

/// Valid digits, sorted by sector, time, row and pad, and then by their place in the input.
class CellOrder {
 public:
  explicit CellOrder(const DigitView& digits);

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] std::size_t digit(std::size_t place) const { return entries_[place].lo >> 32; }
  [[nodiscard]] float charge(std::size_t place) const {
    return std::bit_cast<float>(static_cast<std::uint32_t>(entries_[place].lo));
  }
  [[nodiscard]] Cell cell(std::size_t place) const {
    const std::uint64_t key = entries_[place].hi;
    return {static_cast<std::uint8_t>(key >> sector_shift), static_cast<std::uint16_t>((key >> row_shift) % max_rows),
            static_cast<std::uint16_t>(key % max_pads_per_row),
            static_cast<std::int32_t>((key >> time_shift) & INT32_MAX)};
  }

  /// The first place whose cell is not before `cell`.
  [[nodiscard]] std::size_t lower_bound(const Cell& cell) const;
  /// A copy in this order, without labels.
  [[nodiscard]] Digits sorted_digits() const;

 private:
  static constexpr int row_shift = 13;
  static constexpr int time_shift = 25;
  static constexpr int sector_shift = 56;
  static_assert(max_pads_per_row == 1 << row_shift && max_rows == 1 << (time_shift - row_shift));

  static std::uint64_t key_of(const Cell& cell);

  std::vector<hwy::uint128_t> entries_;
};

}  // namespace driftline::tpc
