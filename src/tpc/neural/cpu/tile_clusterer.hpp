#pragma once

#include "tpc/cpu/tile_clusterer.hpp"

namespace driftline::tpc::cpu {

/// Takes over from cluster_tile() once the digits are in their buckets.
template <class Record>
void cluster_with_networks(const SectorJob& job, const NoisyPads& noisy, Scratch& scratch, TileClusters<Record>& out);

}  // namespace driftline::tpc::cpu
