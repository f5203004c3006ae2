#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "driftline/tpc/geometry.hpp"

namespace driftline::tpc {

inline constexpr std::int32_t max_time_bin = 2'000'000'000;
inline constexpr std::size_t max_digits = 4'000'000'000;

/// A Monte Carlo label. The finder only compares them.
using Label = std::int64_t;

/// One list per item: item i has values[offsets[i]] up to values[offsets[i + 1]]. No offsets means no labels.
struct LabelLists {
  std::vector<std::int64_t> offsets;
  std::vector<Label> values;

  [[nodiscard]] std::span<const Label> operator[](std::size_t item) const {
    return {values.data() + offsets[item], values.data() + offsets[item + 1]};
  }
  friend bool operator==(const LabelLists&, const LabelLists&) = default;
};

/// Borrowed columns of equal length. Any order works; by sector and then time is fastest and needs no copy.
struct DigitView {
  std::span<const std::uint8_t> sector;
  std::span<const std::uint16_t> row;
  std::span<const std::uint16_t> pad;
  std::span<const std::int32_t> time;
  std::span<const float> charge;
  std::span<const std::int64_t> label_offsets;  ///< As in LabelLists.
  std::span<const Label> labels;

  [[nodiscard]] std::size_t size() const { return charge.size(); }
  [[nodiscard]] bool has_labels() const { return !label_offsets.empty(); }
  [[nodiscard]] Cell cell(std::size_t digit) const { return {sector[digit], row[digit], pad[digit], time[digit]}; }
};

/// Columns that own their memory.
struct Digits {
  std::vector<std::uint8_t> sector;
  std::vector<std::uint16_t> row;
  std::vector<std::uint16_t> pad;
  std::vector<std::int32_t> time;
  std::vector<float> charge;
  LabelLists labels;

  void add(const Cell& cell, float digit_charge) {
    sector.push_back(cell.sector);
    row.push_back(cell.row);
    pad.push_back(cell.pad);
    time.push_back(cell.time);
    charge.push_back(digit_charge);
  }
  void reserve(std::size_t count) {
    sector.reserve(count);
    row.reserve(count);
    pad.reserve(count);
    time.reserve(count);
    charge.reserve(count);
  }
  [[nodiscard]] std::size_t size() const { return charge.size(); }
  [[nodiscard]] DigitView view() const { return {sector, row, pad, time, charge, labels.offsets, labels.values}; }
};

}  // namespace driftline::tpc
