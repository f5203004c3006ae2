#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include "sim/silicon/readout.hpp"

namespace driftline::sim::silicon_toy {

/// TrackML's weights (arXiv:1904.06778) for the clusters of a primary, in the order of flight. A particle needs four,
/// counts five times as much at 3 GeV as at 0.5 GeV, and has most of its weight at its two ends.
inline void weigh(std::span<Cluster> clusters, double pt) {
  constexpr std::array<double, 9> by_order{10, 8, 6, 5, 3, 3, 3, 5, 6};
  if (clusters.size() < 4) return;
  double sum = 0;
  for (std::size_t rank = 0; rank < clusters.size(); ++rank) {
    const double place = static_cast<double>(rank * (by_order.size() - 1)) / static_cast<double>(clusters.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), by_order.size() - 2);
    clusters[rank].weight = std::lerp(by_order[below], by_order[below + 1], place - static_cast<double>(below));
    sum += clusters[rank].weight;
  }
  const double by_pt = std::lerp(0.2, 1.0, std::clamp((pt - 0.5) / 2.5, 0.0, 1.0));
  for (Cluster& cluster : clusters) cluster.weight *= by_pt / sum;
}

}  // namespace driftline::sim::silicon_toy
