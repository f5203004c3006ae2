#include "tpc/labels.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace driftline::tpc {
namespace {

struct Offset {
  int dp;
  int dt;
};

// The peak, then each inner cell, then the outer cells behind each inner cell.
constexpr std::array<Offset, 25> label_order{{
    {0, 0},   {-1, -1}, {-1, 0},  {-1, 1}, {0, -1}, {0, 1},  {1, -1}, {1, 0},  {1, 1},
    {-2, -1}, {-2, -2}, {-1, -2}, {-2, 0}, {-2, 1}, {-2, 2}, {-1, 2}, {0, -2}, {0, 2},
    {2, -1},  {2, -2},  {1, -2},  {2, 0},  {2, 1},  {2, 2},  {1, 2},
}};

/// The digit in each cell that gives labels.
Neighbourhood<std::size_t, 2, 2> digits_around(const Cell& peak, std::uint32_t label_cells, const CellOrder& order,
                                               const Setup& setup) {
  Neighbourhood<std::size_t, 2, 2> found{};
  for (int dt = -2; dt <= 2; ++dt) {
    if ((label_cells & (label_bit(-2, dt) * 0b11111)) == 0) continue;
    const Cell first{peak.sector, peak.row, static_cast<std::uint16_t>(std::max(peak.pad - 2, 0)), peak.time + dt};
    for (std::size_t place = order.lower_bound(first); place < order.size(); ++place) {
      const Cell cell = order.cell(place);
      if (cell.sector != first.sector || cell.time != first.time || cell.row != first.row) break;
      if (cell.pad > peak.pad + 2) break;
      if (setup.corrected_charge(cell, order.charge(place))) found(cell.pad - peak.pad, dt) = order.digit(place);
    }
  }
  return found;
}

}  // namespace

LabelLists collect_labels(const ClusterRow<TracedCluster>& row, const DigitView& digits, const CellOrder& order,
                          const Setup& setup) {
  LabelLists lists{.offsets = {0}};
  std::unordered_set<Label> seen;
  for (const TracedCluster& traced : row.clusters) {
    const auto sources =
        digits_around({row.sector, row.row, traced.peak_pad, traced.peak_time}, traced.label_cells, order, setup);
    for (const auto [dp, dt] : label_order) {
      if ((traced.label_cells & label_bit(dp, dt)) == 0) continue;
      const std::size_t digit = sources(dp, dt);
      for (auto index = digits.label_offsets[digit]; index < digits.label_offsets[digit + 1]; ++index) {
        if (seen.insert(digits.labels[index]).second) lists.values.push_back(digits.labels[index]);
      }
    }
    lists.offsets.push_back(std::ssize(lists.values));
    seen.clear();
  }
  return lists;
}

}  // namespace driftline::tpc
