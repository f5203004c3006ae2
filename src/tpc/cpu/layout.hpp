#pragma once

// How a tile's share of one pad row is held. A line is one time bin of the row.

#include <cstddef>
#include <cstdint>

#include "tpc/rules/charge.hpp"

namespace driftline::tpc::cpu {

/// Each line starts with empty cells, so that no neighbourhood needs a bounds check.
inline constexpr int line_gap = 2;

/// Lists hold words: the index of a cell above a payload, so words sort by time and then pad. A digit's payload is
/// its charge. A peak's says which cells around it are lit, three bits for each of the three lines.
using Word = std::uint32_t;
inline constexpr int payload_bits = charge_bits;
inline constexpr Word payload_mask = (Word{1} << payload_bits) - 1;
inline constexpr int max_image_cells = 1 << (32 - payload_bits);

/// Lists have this much room after their end, so that kernels can work in whole vectors.
inline constexpr std::size_t list_slack = 64;

/// An image cell holds a charge above two marks.
using ImageCell = std::uint16_t;
inline constexpr int mark_bits = 2;
inline constexpr int digit_mark = 2;
inline constexpr int candidate_mark = 1;

/// A cell's claims count the peaks that touch it, above those that claim it from two cells away.
using Claims = std::uint8_t;
inline constexpr int near_claim_shift = 4;
inline constexpr int far_claim_mask = (1 << near_claim_shift) - 1;

constexpr std::size_t index_of(Word word) { return word >> payload_bits; }

/// Both maps are surrounded by enough empty cells for any window.
struct ImageView {
  const ImageCell* cells;
  const Claims* claims;
  int stride;
};

}  // namespace driftline::tpc::cpu
