#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

// The fixed facts of ALICE's readout. docs/tpc-raw.md describes the page formats.

namespace driftline::tpc::raw {

/// The values are the version numbers in a page's header.
enum class Format : std::uint8_t { row_10bit = 1, row_12bit = 2, link_improved = 3, link_dense = 4 };

constexpr bool is_link_based(Format format) { return format >= Format::link_improved; }
constexpr int sample_bits(Format format) { return format == Format::row_10bit ? 10 : 12; }
/// A sample is the charge in ADC counts times this.
constexpr int steps_per_count(Format format) { return 1 << (sample_bits(format) - 10); }

/// As the enumerators are spelt. format_named throws InputError for any other name.
std::string_view name_of(Format format);
Format format_named(std::string_view name);

using Bytes = std::span<const std::uint8_t>;

inline constexpr int page_bytes = 8192;
inline constexpr int rdh_bytes = 64;  ///< The raw data header, with which every page starts.

inline constexpr int sectors = 36;
inline constexpr int regions = 10;  ///< Per sector. Each has one CRU, numbered 10 sector + region, with two endpoints.
inline constexpr int endpoints_per_sector = 2 * regions;
inline constexpr int channels_per_link = 80;
inline constexpr int max_endpoint_links = 10;
inline constexpr int max_endpoint_rows = 9;
/// The links of a sector that come before each region.
inline constexpr std::array<int, regions + 1> links_before{0, 15, 30, 48, 66, 84, 102, 122, 142, 162, 182};

constexpr int links_in(int region) { return links_before[region + 1] - links_before[region]; }

inline constexpr int crossings_per_orbit = 3564;
inline constexpr int crossings_per_time_bin = 8;

/// A time bin belongs to the orbit in which it starts. Both count from the start of the frame.
constexpr std::int64_t orbit_of(std::int64_t time) { return time * crossings_per_time_bin / crossings_per_orbit; }
constexpr std::int64_t first_time_bin_of(std::int64_t orbit) {
  return (orbit * crossings_per_orbit + crossings_per_time_bin - 1) / crossings_per_time_bin;
}

/// An endpoint's share of its region: rows in the row-based formats, links in the others.
struct EndpointLayout {
  int first_row;
  int rows;
  int first_link;  ///< Counted within the region.
  int links;
  std::array<std::uint8_t, max_endpoint_rows> pads;  ///< Of each of its rows.

  /// Bit i is set if link i is this endpoint's.
  [[nodiscard]] constexpr std::uint32_t link_set() const { return ((1U << links) - 1) << first_link; }
};

const EndpointLayout& endpoint_layout(int region, int endpoint);

}  // namespace driftline::tpc::raw
