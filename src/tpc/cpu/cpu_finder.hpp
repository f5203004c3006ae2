#pragma once

#include <string_view>
#include <tuple>

#include "core/progress_meter.hpp"
#include "tpc/cpu/tile_clusterer.hpp"
#include "tpc/records.hpp"

namespace driftline::tpc::cpu {

/// The tuned form. Sectors run side by side, and within a sector so do its tiles.
class CpuFinder {
 public:
  CpuFinder(const Geometry& geometry, const Executor& executor, std::string_view instruction_set)
      : workspace_(geometry, executor, instruction_set) {}

  /// Record is a Cluster, a PackedCluster or a TracedCluster.
  template <class Record>
  void find(const Job& job, BasicResult<Record>& result) const;

 private:
  struct SectorOutcome;

  template <class Record>
  void find_in_sorted(const Job& job, BasicResult<Record>& result, StageClock& clock) const;
  template <class Record>
  SectorOutcome find_in_sector(const SectorJob& job, std::span<ClusterRow<Record>> rows, ProgressMeter& meter) const;

  Workspace workspace_;
  mutable std::tuple<Pool<TileClusters<Cluster>>, Pool<TileClusters<PackedCluster>>, Pool<TileClusters<TracedCluster>>>
      tile_pools_;
};

}  // namespace driftline::tpc::cpu
