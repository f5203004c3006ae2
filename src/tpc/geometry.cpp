#include "driftline/tpc/geometry.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <string_view>
#include <utility>

#include "driftline/error.hpp"

namespace driftline::tpc {
namespace {

/// Rows of equal pads in one of ALICE's readout chambers.
struct Region {
  int rows;
  double first_x;
  double pad_width;
  double pad_height;
  double half_row_pads;  ///< On each side of the centre line, `rows_before` rows before the region's first.
  int rows_before;
};

constexpr std::array<Region, 10> alice_regions{{
    {17, 85.225, 0.416, 0.75, 33.20, 0},
    {15, 97.975, 0.420, 0.75, 33.00, 17},
    {16, 109.225, 0.420, 0.75, 33.08, 32},
    {15, 121.225, 0.436, 0.75, 31.83, 48},
    {18, 135.2, 0.600, 1.0, 38.00, 0},
    {16, 153.2, 0.600, 1.0, 38.00, 18},
    {16, 171.4, 0.608, 1.2, 47.90, 0},
    {14, 190.6, 0.588, 1.2, 49.55, 16},
    {13, 209.65, 0.604, 1.5, 59.39, 0},
    {12, 229.15, 0.607, 1.5, 64.70, 0},
}};
constexpr int alice_inner_regions = 4;
constexpr int alice_sectors = 36;
constexpr double alice_edge_slope = 0.17632698070846498;  // tan 10 degrees, half a sector

void require_within(int count, int limit, std::string_view what) {
  if (count < 1 || count > limit) throw InputError(std::format("{} must be 1 to {}, not {}", what, limit, count));
}

}  // namespace

Geometry::Geometry(std::vector<PadRow> rows, int sectors) : rows_(std::move(rows)), first_pads_{0}, sectors_(sectors) {
  require_within(sectors, max_sectors, "the number of sectors");
  require_within(this->rows(), max_rows, "the number of pad rows");
  for (int index = 0; index < this->rows(); ++index) {
    require_within(pads(index), max_pads_per_row, std::format("the number of pads in row {}", index));
    first_pads_.push_back(first_pads_.back() + pads(index));
    longest_row_ = std::max(longest_row_, pads(index));
  }
  require_within(pads_per_sector(), max_pads_per_sector, "the number of pads in a sector");
}

Geometry Geometry::alice() {
  std::vector<PadRow> rows;
  int region_index = 0;
  for (const Region& region : alice_regions) {
    const double pads_gained_per_row = alice_edge_slope * region.pad_height / region.pad_width;
    for (int row = 0; row < region.rows; ++row) {
      const int half = static_cast<int>(region.half_row_pads + (region.rows_before + row) * pads_gained_per_row);
      rows.push_back({2 * half, region_index, region.first_x + row * region.pad_height, region.pad_width,
                      region.pad_height, region_index < alice_inner_regions ? 0 : 1});
    }
    ++region_index;
  }
  return Geometry(std::move(rows), alice_sectors);
}

Geometry Geometry::rectangular(int rows, int pads) {
  require_within(rows, max_rows, "the number of pad rows");
  return Geometry(std::vector<PadRow>(rows, {.pads = pads}));
}

bool Geometry::has_pads_of_alice() const {
  static const Geometry plane = alice();
  return sectors() >= plane.sectors() && std::ranges::equal(rows_, plane.rows_, {}, &PadRow::pads, &PadRow::pads);
}

}  // namespace driftline::tpc
