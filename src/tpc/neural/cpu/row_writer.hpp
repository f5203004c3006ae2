#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "tpc/cpu/tile_clusterer.hpp"

namespace driftline::tpc::cpu {

/// Takes a tile's clusters row by row, in any order within a row, and sorts them into its output.
template <class AnyCluster>
class RowWriter {
 public:
  RowWriter(NeuralScratch& scratch, TileClusters<AnyCluster>& out)
      : clusters_(scratch.row_clusters), keys_(scratch.keys), out_(out) {}

  /// Room for `count` more clusters of `row`, to be followed by keep().
  TracedCluster* room(int row, std::size_t count) {
    finish_rows_before(row);
    return clusters_.reserve(size_ + count, size_) + size_;
  }
  void keep(std::size_t count) { size_ += count; }

  void add(const Cluster& cluster, const Peak& peak) {
    *room(peak.row, 1) = {cluster, peak.time, peak.pad, peak.label_cells};
    keep(1);
  }

  void finish_rows_before(std::size_t row) {
    while (out_.row_starts.size() <= row) finish_row();
  }

 private:
  static constexpr int index_bits = 24;

  /// The sorted keys give the order in time, and the few clusters of equal time then move to their places.
  void finish_row() {
    const TracedCluster* clusters = clusters_.data();
    keys_.resize(size_);
    for (std::size_t index = 0; index < size_; ++index)
      keys_[index] = static_cast<std::uint64_t>(clusters[index].cluster.time_packed) << index_bits | index;
    const std::size_t written = out_.row_starts.back();
    AnyCluster* output = out_.clusters.reserve(written + keys_.size(), written) + written;
    hwy::VQSort(keys_.data(), keys_.size(), hwy::SortAscending{});
    std::size_t first_tied = 0;
    for (std::size_t place = 0; place < keys_.size(); ++place) {
      const TracedCluster& traced = clusters[keys_[place] & ((1U << index_bits) - 1)];
      if constexpr (std::is_same_v<AnyCluster, TracedCluster>) {
        output[place] = traced;
      } else {
        output[place] = converted_to<AnyCluster>(traced.cluster);
      }
      if (std::is_same_v<AnyCluster, PackedCluster> &&
          traced.cluster.time_packed > std::int64_t{PackedCluster::time_mask}) {
        ++out_.summary.wrapped_clusters;
      }
      if (place + 1 < keys_.size() && keys_[place + 1] >> index_bits == keys_[place] >> index_bits) continue;
      if (first_tied < place) std::sort(output + first_tied, output + place + 1, comes_before);
      first_tied = place + 1;
    }
    out_.row_starts.push_back(written + keys_.size());
    size_ = 0;
  }

  Buffer<TracedCluster>& clusters_;
  std::size_t size_ = 0;
  std::vector<std::uint64_t>& keys_;
  TileClusters<AnyCluster>& out_;
};

}  // namespace driftline::tpc::cpu
