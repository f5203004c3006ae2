#pragma once

#include <array>
#include <vector>

#include "tpc/cluster_types.hpp"
#include "tpc/neural/cpu/inference.hpp"
#include "tpc/neural/cpu/row_stack.hpp"

namespace driftline::tpc::cpu {

/// The peaks of a row whose windows still lack rows.
struct WaitingRow {
  std::vector<Peak> peaks;
  std::vector<std::optional<Cluster>> centres_of_gravity;
};

/// What the neural finder needs while it works on one tile.
struct NeuralScratch {
  RowStack stack;
  std::vector<WaitingRow> waiting;
  PeakGroup group;
  Inference inference;
  Buffer<std::int32_t> decisions;
  std::array<std::vector<std::uint32_t>, 2> chosen;  ///< For the regressor and the pair regressor.
  std::array<Buffer<float>, 2> outputs;
  Buffer<TracedCluster> row_clusters;
  std::vector<std::uint64_t> keys;
};

}  // namespace driftline::tpc::cpu
