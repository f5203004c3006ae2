#include <algorithm>
#include <format>

#include "driftline/error.hpp"
#include "driftline/tpc/raw/layout.hpp"
#include "tpc/raw/alice_plane.hpp"

namespace driftline::tpc::raw {
namespace {

constexpr std::array<std::string_view, 4> format_names{"row_10bit", "row_12bit", "link_improved", "link_dense"};

std::array<EndpointLayout, endpoints_per_sector> split_regions() {
  const Geometry& plane = alice_plane();
  std::array<int, regions> rows_in{};
  for (int row = 0; row < plane.rows(); ++row) ++rows_in[plane.row(row).region];

  std::array<EndpointLayout, endpoints_per_sector> layouts{};
  auto* layout = layouts.data();
  int row = 0;
  for (int region = 0; region < regions; ++region) {
    // Of an odd number, endpoint 0 has the smaller half of the rows but the larger half of the links.
    const int lower_rows = rows_in[region] / 2;
    const int lower_links = (links_in(region) + 1) / 2;
    *layout++ = {row, lower_rows, 0, lower_links};
    *layout++ = {row + lower_rows, rows_in[region] - lower_rows, lower_links, links_in(region) - lower_links};
    row += rows_in[region];
  }
  for (EndpointLayout& each : layouts) {
    for (int i = 0; i < each.rows; ++i) each.pads.at(i) = static_cast<std::uint8_t>(plane.pads(each.first_row + i));
  }
  return layouts;
}

}  // namespace

std::string_view name_of(Format format) { return format_names[static_cast<int>(format) - 1]; }

Format format_named(std::string_view name) {
  const auto place = std::ranges::find(format_names, name) - format_names.begin();
  if (place < std::ssize(format_names)) return static_cast<Format>(place + 1);
  throw InputError(
      std::format("there is no page format '{}'; choose row_10bit, row_12bit, link_improved or link_dense", name));
}

const EndpointLayout& endpoint_layout(int region, int endpoint) {
  static const auto layouts = split_regions();
  return layouts[2 * region + endpoint];
}

}  // namespace driftline::tpc::raw
