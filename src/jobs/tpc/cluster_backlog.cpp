#include "jobs/tpc/cluster_backlog.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "core/executor.hpp"
#include "tpc/cluster_types.hpp"

namespace driftline::jobs {
namespace {

/// Adds all but the clusters of `more`, which are about to follow those of `row`.
template <class AnyCluster>
void append_extras(tpc::ClusterRow<AnyCluster>& row, const tpc::ClusterRow<AnyCluster>& more) {
  tpc::LabelLists& labels = row.labels;
  if (labels.offsets.empty() && !more.labels.offsets.empty()) labels.offsets = {0};
  for (const std::int64_t end : more.labels.offsets | std::views::drop(1))
    labels.offsets.push_back(std::ssize(labels.values) + end);
  append(labels.values, more.labels.values);
  append(row.scores, more.scores);
  for (const tpc::ClusterTail& tail : more.tails) row.tails.emplace_back(tail).cluster += row.clusters.size();
}

/// Both sides of the seam are sorted, and interleave only near it.
template <class AnyCluster>
void merge_at(std::span<AnyCluster> clusters, std::size_t seam) {
  const auto middle = clusters.begin() + static_cast<std::ptrdiff_t>(seam);
  if (middle == clusters.end()) return;
  std::inplace_merge(std::upper_bound(clusters.begin(), middle, *middle, tpc::comes_before), middle,
                     std::lower_bound(middle, clusters.end(), *(middle - 1), tpc::comes_before), tpc::comes_before);
}

/// Equal clusters keep the order of their stretches, which is that of their peaks.
template <class AnyCluster>
void sort_with_extras(tpc::ClusterRow<AnyCluster>& row) {
  std::vector<std::size_t> order(row.clusters.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, tpc::comes_before, [&](std::size_t index) { return row.clusters[index]; });
  tpc::ClusterRow<AnyCluster> sorted{row.sector, row.row};
  if (!row.labels.offsets.empty()) sorted.labels.offsets = {0};
  for (const std::size_t index : order) {
    const auto tail = std::ranges::lower_bound(row.tails, index, {}, &tpc::ClusterTail::cluster);
    if (tail != row.tails.end() && tail->cluster == index)
      sorted.tails.emplace_back(*tail).cluster = sorted.clusters.size();
    sorted.clusters.push_back(row.clusters[index]);
    if (!row.scores.empty()) sorted.scores.push_back(row.scores[index]);
    if (row.labels.offsets.empty()) continue;
    std::ranges::copy(row.labels[index], std::back_inserter(sorted.labels.values));
    sorted.labels.offsets.push_back(std::ssize(sorted.labels.values));
  }
  row = std::move(sorted);
}

}  // namespace

void ClusterBacklog::clear() {
  rows_.clear();
  spill_.clear();
}

template <class AnyCluster>
void ClusterBacklog::add(const tpc::BasicResult<AnyCluster>& stretch) {
  const auto keep = [&](const auto& values) {
    return Kept{spill_.add(std::as_bytes(std::span(values))), values.size()};
  };
  rows_.resize(std::max(rows_.size(), stretch.rows.size()));
  for (const auto& row : stretch.rows) {
    if (!row.clusters.empty())
      rows_[row.row].push_back(
          {keep(row.clusters), keep(row.labels.offsets), keep(row.labels.values), keep(row.tails), keep(row.scores)});
  }
}

std::size_t ClusterBacklog::clusters_in(std::size_t row) const {
  if (rows_.empty()) return 0;
  return std::accumulate(rows_[row].begin(), rows_[row].end(), std::size_t{0},
                         [](std::size_t sum, const Segment& segment) { return sum + segment.clusters.size; });
}

template <class AnyCluster>
void ClusterBacklog::join(const tpc::BasicResult<AnyCluster>& last, std::size_t row,
                          tpc::ClusterRow<AnyCluster>& joined) const {
  const tpc::ClusterRow<AnyCluster>& rest = last.rows[row];
  if (clusters_in(row) == 0) {
    joined = rest;
    return;
  }
  const auto append_kept = [&](auto& to, const Kept& kept) {
    to.resize(to.size() + kept.size);
    spill_.read(kept.number, std::as_writable_bytes(std::span(to).last(kept.size)));
  };
  joined = {rest.sector, rest.row, std::move(joined.clusters)};
  joined.clusters.clear();
  joined.clusters.reserve(clusters_in(row) + rest.clusters.size());
  std::vector<std::size_t> seams;
  for (const Segment& segment : rows_[row]) {
    tpc::ClusterRow<AnyCluster> extras;
    append_kept(extras.labels.offsets, segment.label_offsets);
    append_kept(extras.labels.values, segment.labels);
    append_kept(extras.tails, segment.tails);
    append_kept(extras.scores, segment.scores);
    append_extras(joined, extras);
    append_kept(joined.clusters, segment.clusters);
    seams.push_back(joined.clusters.size());
  }
  append_extras(joined, rest);
  append(joined.clusters, rest.clusters);
  const bool has_extras = !joined.labels.offsets.empty() || !joined.tails.empty() || !joined.scores.empty();
  if (has_extras || last.summary.wrapped_clusters > 0) {
    sort_with_extras(joined);
    return;
  }
  seams.push_back(joined.clusters.size());
  for (std::size_t seam = 0; seam + 1 < seams.size(); ++seam)
    merge_at(std::span(joined.clusters).first(seams[seam + 1]), seams[seam]);
}

template void ClusterBacklog::add(const tpc::Result&);
template void ClusterBacklog::add(const tpc::PackedResult&);
template void ClusterBacklog::join(const tpc::Result&, std::size_t, tpc::ClusterRow<tpc::Cluster>&) const;
template void ClusterBacklog::join(const tpc::PackedResult&, std::size_t, tpc::ClusterRow<tpc::PackedCluster>&) const;

}  // namespace driftline::jobs
