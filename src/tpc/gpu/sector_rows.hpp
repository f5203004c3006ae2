#pragma once

#include <mutex>
#include <span>

#include "tpc/cluster_types.hpp"

namespace driftline::tpc::on_gpu {

/// One sector's rows, which take its pieces in whatever order they finish.
template <class AnyCluster>
struct SectorRows {
  std::span<ClusterRow<AnyCluster>> rows;
  bool has_wrapped = false;  ///< Then pieces interleave everywhere, and are sorted at the end.
  std::mutex mutex;

  void add(std::span<const AnyCluster> clusters, std::span<const std::uint32_t> starts, bool wrapped) {
    const std::scoped_lock lock(mutex);
    has_wrapped = has_wrapped || wrapped;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      std::vector<AnyCluster>& own = rows[row].clusters;
      const std::size_t seam = own.size();
      own.insert(own.end(), clusters.begin() + starts[row], clusters.begin() + starts[row + 1]);
      if (!has_wrapped) mend_seam(own, seam);
    }
  }
};

}  // namespace driftline::tpc::on_gpu
