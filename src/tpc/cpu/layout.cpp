#include "tpc/cpu/layout.hpp"

#include <algorithm>

namespace driftline::tpc::cpu {

static_assert(max_pads_per_row < 1 << LineLayout::pad_bits);
static_assert((max_pads_per_sector >> LineLayout::block_bits) + 2 * max_rows < 1 << (32 - LineLayout::pad_bits));

LineLayout::LineLayout(const Setup& setup) : blocks_(1) {
  constexpr int gap = 2;
  const Geometry& geometry = setup.geometry;
  for (int row = 0; row < geometry.rows(); ++row) {
    const int pads = geometry.pads(row);
    rows_.push_back(blocks_.size() << pad_bits | pads);
    for (int pad = 0; pad < pads + gap; pad += 1 << block_bits)
      blocks_.push_back(
          {static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(pad), static_cast<std::uint16_t>(pads)});
  }
  // An odd number of cache lines, so that the lines of a window do not compete for the same places in a cache.
  width_ = ((static_cast<int>(blocks_.size() << block_bits) / slack + 1) | 1) * slack;
  rows_.resize(rows_.size() + slack);
  blocks_.resize((width_ >> block_bits) + slack);
  gains_ = by_cell(setup.gains, geometry);
  pedestals_ = by_cell(setup.pedestals, geometry);
}

LineLayout::Maps LineLayout::by_cell(const PadMap& map, const Geometry& geometry) const {
  Maps maps;
  for (const std::vector<float>& by_pad : map.tables) {
    std::vector<float>& own = maps.emplace_back(by_pad.empty() ? 0 : width_);
    for (int row = 0; row < geometry.rows() && !own.empty(); ++row)
      std::copy_n(&by_pad[geometry.first_pad(row)], geometry.pads(row), &own[cell_of(row, 0)]);
  }
  return maps;
}

}  // namespace driftline::tpc::cpu
