#pragma once

#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "tpc/cpu/noisy_pad_scan.hpp"
#include "tpc/cpu/stage_clock.hpp"
#include "tpc/cpu/workspace.hpp"

namespace driftline::tpc::cpu {

/// A tile on its way from one thread to its place in the result.
template <class AnyCluster>
struct TileClusters {
  Tile tile;
  Buffer<AnyCluster> clusters;
  std::vector<std::size_t> row_starts;
  std::vector<DigitState> digit_states;
  std::vector<PeakWindow> windows;
  Summary summary;
  StageClock clock;

  [[nodiscard]] std::span<const AnyCluster> row(std::size_t index) const {
    return {clusters.data() + row_starts[index], clusters.data() + row_starts[index + 1]};
  }
};

/// Finds the clusters whose peak lies in `out.tile`. AnyCluster is a Cluster, a PackedCluster or a TracedCluster.
template <class AnyCluster>
void cluster_tile(const SectorCall& call, const NoisyPads& noisy, TileClusters<AnyCluster>& out);

}  // namespace driftline::tpc::cpu
