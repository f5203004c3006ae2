#pragma once

#include <string_view>
#include <tuple>

#include "core/executor.hpp"
#include "core/pool.hpp"
#include "tpc/cluster_types.hpp"
#include "tpc/cpu/kernels.hpp"

namespace driftline::tpc::cpu {

/// The clusters of a leg that cannot go straight into the result.
template <class AnyCluster>
using SpareRows = std::vector<ClusterRow<AnyCluster>>;

/// What a finder keeps from call to call.
struct Workspace {
  const Executor& executor;
  const Kernels& kernels;
  LineLayout layout;
  mutable Pool<Scratch> scratch;
  mutable std::tuple<Pool<SpareRows<Cluster>>, Pool<SpareRows<PackedCluster>>, Pool<SpareRows<TracedCluster>>>
      spare_rows;
};

/// The tuned form. Sectors run side by side, and within a sector so do legs of its time bins.
class CpuFinder {
 public:
  CpuFinder(const Setup& setup, const Executor& executor, std::string_view instruction_set)
      : workspace_{executor, kernels_for(instruction_set), LineLayout(setup)} {}

  /// AnyCluster is a Cluster, a PackedCluster or a TracedCluster.
  template <class AnyCluster>
  void find(const Call& call, BasicResult<AnyCluster>& result) const;

 private:
  template <class AnyCluster>
  void find_in_sorted(const Call& call, BasicResult<AnyCluster>& result, StageClock& clock) const;

  Workspace workspace_;
};

}  // namespace driftline::tpc::cpu
