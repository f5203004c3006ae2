#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <type_traits>

#include "driftline/tpc/result.hpp"
#include "tpc/rules/measurement.hpp"

namespace driftline::tpc {

/// A cluster that remembers where it came from, so that labels can be added afterwards.
struct TracedCluster {
  Cluster cluster;
  std::int32_t peak_time;
  std::uint16_t peak_pad;
  std::uint32_t label_cells;  ///< The label_bit of each cell that gives its labels.
  float score;                ///< class_score() of its peak, if there is a classifier.
};

DRIFTLINE_RULE constexpr std::uint32_t label_bit(int dp, int dt) { return 1U << (5 * (dt + 2) + dp + 2); }

/// A reached cell gives its labels even if it touches another peak and so gives no charge.
DRIFTLINE_RULE std::uint32_t label_cells_of(const Neighbourhood<SharedCell<int>, 2, 2>& cells,
                                            const Thresholds& thresholds) {
  std::uint32_t bits = 0;
  DRIFTLINE_UNROLL
  for (int dt = -2; dt <= 2; ++dt) {
    DRIFTLINE_UNROLL
    for (int dp = -2; dp <= 2; ++dp) {
      if (cells(dp, dt).charge > 0 && (!is_outer(dp, dt) || reaches(cells, dp, dt, thresholds)))
        bits |= label_bit(dp, dt);
    }
  }
  return bits;
}

DRIFTLINE_RULE DigitState state_of(const Cell& cell, int charge, const SharedCell<int>& shared, bool candidate,
                                   bool peak) {
  return {cell,
          static_cast<std::uint16_t>(charge),
          static_cast<std::uint16_t>(shared.charge),
          candidate,
          peak,
          shared.near_peaks > 0,
          shared.split > 0};
}

DRIFTLINE_RULE Cluster cluster_of(const Measurement<int>& found) {
  return {std::int64_t{found.time_bin} * position_steps + found.time_step,
          static_cast<std::uint32_t>(found.pad_packed),
          static_cast<std::uint16_t>(found.q_max),
          static_cast<std::uint16_t>(found.q_tot),
          static_cast<std::uint8_t>(found.sigma_time_packed),
          static_cast<std::uint8_t>(found.sigma_pad_packed),
          static_cast<std::uint8_t>(found.flags)};
}

/// `cluster` as a Cluster or a PackedCluster.
template <class AnyCluster>
DRIFTLINE_RULE AnyCluster converted_to(const Cluster& cluster) {
  if constexpr (std::is_same_v<AnyCluster, Cluster>) {
    return cluster;
  } else {
    const auto time = static_cast<std::uint32_t>(cluster.time_packed & PackedCluster::time_mask);
    return {time | std::uint32_t{cluster.flags} << PackedCluster::time_bits,
            static_cast<std::uint16_t>(cluster.pad_packed),
            cluster.sigma_time_packed,
            cluster.sigma_pad_packed,
            cluster.q_max,
            cluster.q_tot};
  }
}

inline auto sort_key(const Cluster& c) {
  return std::tuple(c.time_packed, c.pad_packed, c.sigma_time_packed, c.sigma_pad_packed, c.q_max, c.q_tot, c.flags);
}
inline auto sort_key(const PackedCluster& c) {
  return std::tuple(c.time_packed(), c.pad_packed, c.sigma_time_packed, c.sigma_pad_packed, c.q_max, c.q_tot,
                    c.flags());
}
/// Equal clusters can differ in their labels, so the peak breaks the tie.
inline auto sort_key(const TracedCluster& c) { return std::tuple(sort_key(c.cluster), c.peak_time, c.peak_pad); }

/// The order of clusters within a row, that of O2's deterministic mode.
inline constexpr auto comes_before = [](const auto& a, const auto& b) { return sort_key(a) < sort_key(b); };

/// Empties a sector's rows, and keeps their memory.
template <class AnyCluster>
void start_rows(std::span<ClusterRow<AnyCluster>> rows, std::uint8_t sector) {
  for (std::uint16_t number = 0; ClusterRow<AnyCluster>& row : rows) {
    row = {sector, number++, std::move(row.clusters)};
    row.clusters.clear();
  }
}

/// A cluster's centre lies up to two time bins from its peak, so neighbouring stretches interleave a little.
template <class AnyCluster>
void mend_seam(std::vector<AnyCluster>& clusters, std::size_t seam) {
  const auto middle = clusters.begin() + static_cast<std::ptrdiff_t>(seam);
  if (seam == 0 || middle == clusters.end() || !comes_before(*middle, *(middle - 1))) return;
  auto first = middle - 1;
  while (first != clusters.begin() && comes_before(*middle, *(first - 1))) --first;
  std::inplace_merge(first, middle, std::lower_bound(middle, clusters.end(), *(middle - 1), comes_before),
                     comes_before);
}

}  // namespace driftline::tpc
