#pragma once

// A line is one time bin of a whole sector: row after row, with empty cells between, so that no neighbourhood needs a
// bounds check.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tpc/setup.hpp"

namespace driftline::tpc::cpu {

/// Lists and lines have this much room before and after them, so that kernels can work in whole vectors.
inline constexpr int slack = 64;

/// A cell of a line holds a charge above two marks.
using LineCell = std::uint16_t;
inline constexpr int mark_bits = 2;
inline constexpr int digit_mark = 2;
inline constexpr int candidate_mark = 1;

/// A cell's claims count the peaks that touch it, above those that claim it from two cells away.
using Claims = std::uint8_t;
inline constexpr int near_claim_shift = 4;
inline constexpr int far_claim_mask = (1 << near_claim_shift) - 1;

class LineLayout {
 public:
  /// Rows start at multiples of this, so that a small table leads from a cell back to its pad.
  static constexpr int block_bits = 3;
  static constexpr int pad_bits = 14;
  /// It and its neighbours belong to no row. Spare lanes name it.
  static constexpr int nowhere = 2;

  struct Block {
    std::uint16_t row;
    std::uint16_t first_pad;
    std::uint16_t pads;  ///< Of the row.
    std::uint16_t unused;
  };

  explicit LineLayout(const Setup& setup);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int cell_of(int row, int pad) const {
    return static_cast<int>(rows_[row] >> pad_bits << block_bits) + pad;
  }
  [[nodiscard]] const Block& block_of(int cell) const { return blocks_[cell >> block_bits]; }
  [[nodiscard]] int pad_of(int cell) const { return block_of(cell).first_pad + cell % (1 << block_bits); }

  /// A row's first block above its number of pads. Those in the slack after the last have none.
  [[nodiscard]] const std::int32_t* rows() const { return reinterpret_cast<const std::int32_t*>(rows_.data()); }
  [[nodiscard]] const Block* blocks() const { return blocks_.data(); }

  /// By cell, or null where every pad has the map's usual value.
  [[nodiscard]] const float* gains(int sector) const { return of_sector(gains_, sector); }
  [[nodiscard]] const float* pedestals(int sector) const { return of_sector(pedestals_, sector); }

 private:
  using Maps = std::vector<std::vector<float>>;

  [[nodiscard]] Maps by_cell(const PadMap& map, const Geometry& geometry) const;
  static const float* of_sector(const Maps& maps, int sector) {
    const std::vector<float>& map = maps[maps.size() == 1 ? 0 : sector];
    return map.empty() ? nullptr : map.data();
  }

  int width_ = 0;
  std::vector<std::uint32_t> rows_;
  std::vector<Block> blocks_;
  Maps gains_;
  Maps pedestals_;
};

}  // namespace driftline::tpc::cpu
