#pragma once

#include "tpc/cpu/tile_clusterer.hpp"

namespace driftline::tpc::cpu {

/// Takes over from cluster_tile() once the digits are in their buckets.
template <class AnyCluster>
void cluster_with_networks(const SectorCall& call, const NoisyPads& noisy, Scratch& scratch,
                           TileClusters<AnyCluster>& out);

}  // namespace driftline::tpc::cpu
