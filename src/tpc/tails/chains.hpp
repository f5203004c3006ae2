#pragma once

#include <vector>

#include "tpc/call.hpp"
#include "tpc/cluster_types.hpp"
#include "tpc/rules/tails.hpp"

namespace driftline::tpc {

struct TailCluster {
  Cluster cluster;
  std::uint64_t charge;
  std::uint32_t length;
};

/// Links the tails of one row and fragment across the pads, and adds a cluster for each chain that saturates. Those of
/// a pad come in the order in which they were triggered.
void add_chains(std::vector<Tail> tails, const TimeRange& fragment, const Settings& settings,
                std::vector<TailCluster>& clusters);

/// Sorts them in among the row's clusters, which are in order.
void merge_tail_clusters(std::vector<TailCluster> clusters, ClusterRow<TracedCluster>& row);

}  // namespace driftline::tpc
