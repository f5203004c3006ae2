#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "driftline/tpc/digits.hpp"
#include "driftline/tpc/page_view.hpp"
#include "tpc/cpu/layout.hpp"
#include "tpc/cpu/region_layout.hpp"
#include "tpc/cpu/row_buckets.hpp"
#include "tpc/fragments.hpp"
#include "tpc/rules/measurement.hpp"
#include "tpc/setup.hpp"

namespace driftline::tpc::cpu {

/// The digits from `first` up to `end`, which ought to be of one sector and in time order.
struct RouteTask {
  const Setup& setup;
  const std::int32_t* row_pads;  ///< Both by row, with list_slack.
  const std::int32_t* first_pads;
  const DigitView& digits;
  std::size_t first;
  std::size_t end;
  int sector;
  int first_line_time;
};

/// One region's share of a tile.
struct PageTask {
  const Setup& setup;
  const PageView& view;
  const RegionLayout& layout;
  std::span<const raw::PageIndex::Stream> endpoints;
  int sector;
  int region;
  TimeRange tile;
  TimeRange wanted;  ///< With the margins.
  int first_line_time;
  std::uint16_t* image;  ///< Empty before and after.
};

struct RouteCounts {
  std::size_t digits = 0;
  std::size_t suppressed = 0;
  std::size_t saturated = 0;
};

/// What each pad did in one tile, in a form that joins with the tiles before and after it.
struct ActivityColumns {
  std::int16_t* hits;
  std::int16_t* first_run;  ///< The hits with which the tile starts.
  std::int16_t* last_run;
  std::int16_t* longest_run;
  std::int16_t* top_charge;
};

struct MeasureTask {
  ImageView image;
  Thresholds thresholds;
  RowFacts row;
  int first_line_time;
  int key_origin;  ///< The time bin from which keys count.
};

/// One entry per peak.
struct MeasuredColumns {
  static constexpr int key_index_bits = 16;
  static constexpr std::uint32_t rejected = ~std::uint32_t{0};

  std::uint32_t* keys;  ///< The packed time above the entry's index, or `rejected`.
  std::int32_t* pads;
  std::int32_t* charges;  ///< q_tot above q_max.
  std::int32_t* shapes;   ///< From the top: flags, sigma_pad, sigma_time, a byte each.
};

/// The vector code for one instruction set. Lists that a kernel reads or writes need list_slack.
struct Kernels {
  /// Calibrates digits and deals them out to their rows. Returns nothing if one is invalid or out of order.
  std::optional<RouteCounts> (*route)(const RouteTask&, RowBuckets&);
  /// The same from pages. Throws PageError for a faulty one.
  void (*route_pages)(const PageTask&, RowBuckets&, RouteCounts&);
  void (*watch_pads)(ImageView, int lines, int pads, ActivityColumns);
  /// The digits that top their own time bin. Returns nothing unless the cells of `digits` strictly rise.
  std::optional<std::span<Word>> (*find_ridges)(std::span<Word> digits, const Thresholds&, Word* out);
  std::span<Word> (*find_candidates)(std::span<Word> ridges, ImageView, Word* out);
  /// Both turn candidates into peaks.
  std::span<Word> (*keep_all)(std::span<Word> candidates, ImageView, const Thresholds&, Word* out);
  std::span<Word> (*suppress_noise)(std::span<Word> candidates, ImageView, const Thresholds&, Word* out);
  /// Returns the number of clusters that pass the cuts.
  std::size_t (*measure_peaks)(std::span<Word> peaks, const MeasureTask&, MeasuredColumns);
};

const Kernels& kernels_for(std::string_view instruction_set);

}  // namespace driftline::tpc::cpu
