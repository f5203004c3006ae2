#include "tpc/cpu/tile_clusterer.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>

#include "tpc/cpu/row_stages.hpp"
#include "tpc/neural/cpu/tile_clusterer.hpp"

namespace driftline::tpc::cpu {
namespace {

/// Takes one row at a time through every stage, while its image is in cache.
template <class AnyCluster>
class TileClusterer {
 public:
  TileClusterer(const SectorCall& call, const NoisyPads& noisy, Scratch& scratch, TileClusters<AnyCluster>& out)
      : call_(call.whole), stages_(call, noisy, scratch, out.tile, out.clock), scratch_(scratch), out_(out) {}

  /// Returns the number of clusters added.
  std::size_t cluster_row(int row, std::span<Word> digits) {
    const std::span<Word> peaks = stages_.find_peaks(row, digits);
    const auto [measured, count] = stages_.measure(row, peaks);
    hwy::VQSort(measured.keys, peaks.size(), hwy::SortAscending{});
    write_clusters(measured, count, peaks);
    if (call_.request.digit_states) stages_.write_states(row, digits, peaks, out_.digit_states);
    out_.clock.book(Stage::output);
    stages_.erase(digits);
    return count;
  }

 private:
  /// The sorted keys give the order in time. The few clusters of equal time are then sorted by their other fields.
  void write_clusters(const MeasuredColumns& measured, std::size_t count, std::span<const Word> peaks) {
    constexpr int index_bits = MeasuredColumns::key_index_bits;
    const std::size_t written = out_.row_starts.back();
    AnyCluster* clusters = out_.clusters.reserve(written + count, written) + written;
    const std::int64_t time_origin = stages_.key_origin();
    const auto time_at = [keys = measured.keys](std::size_t place) { return keys[place] >> index_bits; };
    std::uint32_t* ties = scratch_.ridges.data();
    std::size_t tie_count = 0;
    std::uint32_t previous_time = MeasuredColumns::rejected;
    for (std::uint32_t place = 0; place < count; ++place) {
      const std::uint32_t time = time_at(place);
      const std::size_t entry = measured.keys[place] & ((1U << index_bits) - 1);
      clusters[place] = output_of(cluster_in(measured, entry, time_origin + time), peaks[entry]);
      ties[tie_count] = place;
      tie_count += time == previous_time ? 1 : 0;
      previous_time = time;
    }
    std::size_t sorted_until = 0;
    for (const std::size_t place : std::span(ties, tie_count)) {
      if (place < sorted_until || !comes_before(clusters[place], clusters[place - 1])) continue;
      std::size_t first = place - 1;
      while (first > 0 && time_at(first - 1) == time_at(place)) --first;
      for (sorted_until = place + 1; sorted_until < count && time_at(sorted_until) == time_at(place);) ++sorted_until;
      std::sort(clusters + first, clusters + sorted_until, comes_before);
    }
    if constexpr (std::is_same_v<AnyCluster, PackedCluster>) {
      for (std::size_t place = count; place > 0 && time_origin + time_at(place - 1) > PackedCluster::time_mask;
           --place) {
        ++out_.summary.wrapped_clusters;
      }
    }
  }

  [[nodiscard]] AnyCluster output_of(const Cluster& cluster, Word peak) const {
    if constexpr (std::is_same_v<AnyCluster, TracedCluster>) {
      return {cluster, stages_.lines().begin + scratch_.image.line_of(peak),
              static_cast<std::uint16_t>(scratch_.image.pad_of(peak)), stages_.label_cells(peak)};
    } else {
      return converted_to<AnyCluster>(cluster);
    }
  }

  const Call& call_;
  RowStages stages_;
  Scratch& scratch_;
  TileClusters<AnyCluster>& out_;
};

}  // namespace

template <class AnyCluster>
void cluster_tile(const SectorCall& call, const NoisyPads& noisy, TileClusters<AnyCluster>& out) {
  out.clock = StageClock(call.whole.request.stage_times);
  const auto scratch = call.workspace.scratch.borrow();
  const RouteCounts counts = call.route(out.tile, out.tile.times.with_margins(call.whole.setup.time_margin), *scratch);
  out.summary = {.digits = counts.digits, .suppressed_digits = counts.suppressed, .saturated_digits = counts.saturated};
  out.row_starts.assign(1, 0);
  out.digit_states.clear();
  out.windows.clear();
  out.clock.book(Stage::routing);
  if (call.whole.is_neural()) return cluster_with_networks(call, noisy, *scratch, out);

  TileClusterer<AnyCluster> clusterer(call, noisy, *scratch, out);
  for (int row = 0; row < std::ssize(scratch->buckets); ++row) {
    const std::span<Word> digits = scratch->buckets[row].words();
    out.row_starts.push_back(out.row_starts.back() + (digits.empty() ? 0 : clusterer.cluster_row(row, digits)));
  }
}

template void cluster_tile(const SectorCall&, const NoisyPads&, TileClusters<Cluster>&);
template void cluster_tile(const SectorCall&, const NoisyPads&, TileClusters<PackedCluster>&);
template void cluster_tile(const SectorCall&, const NoisyPads&, TileClusters<TracedCluster>&);

}  // namespace driftline::tpc::cpu
