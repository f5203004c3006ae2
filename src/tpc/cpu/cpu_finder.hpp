#pragma once

#include <string_view>
#include <tuple>

#include "core/progress_meter.hpp"
#include "tpc/cluster_types.hpp"
#include "tpc/cpu/tile_clusterer.hpp"

namespace driftline::tpc::cpu {

/// The tuned form. Sectors run side by side, and within a sector so do its tiles.
class CpuFinder {
 public:
  CpuFinder(const Geometry& geometry, const Executor& executor, std::string_view instruction_set)
      : workspace_(geometry, executor, instruction_set) {}

  /// AnyCluster is a Cluster, a PackedCluster or a TracedCluster.
  template <class AnyCluster>
  void find(const Call& call, BasicResult<AnyCluster>& result) const;

 private:
  struct SectorOutcome;

  template <class AnyCluster>
  void find_in_sorted(const Call& call, BasicResult<AnyCluster>& result, StageClock& clock) const;
  template <class AnyCluster>
  SectorOutcome find_in_sector(const SectorCall& call, std::span<ClusterRow<AnyCluster>> rows,
                               ProgressMeter& meter) const;

  Workspace workspace_;
  mutable std::tuple<Pool<TileClusters<Cluster>>, Pool<TileClusters<PackedCluster>>, Pool<TileClusters<TracedCluster>>>
      tile_pools_;
};

}  // namespace driftline::tpc::cpu
