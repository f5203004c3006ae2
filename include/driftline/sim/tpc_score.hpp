#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "driftline/sim/tpc_simulation.hpp"

namespace driftline::sim {

/// A crossing is wanted if it is not a looper's and reaches 6 ADC counts. A share of nothing is NaN.
struct TpcScore {
  std::size_t clusters;
  double efficiency;  ///< The share of wanted crossings that have a cluster.
  double fake_rate;   ///< The share of clusters that have no crossing of any kind.
  double precise;     ///< The share of wanted crossings with a cluster within a quarter of a cell.
  double pad_error;   ///< The 68th percentile of the wanted crossings' absolute residuals, in cells.
  double time_error;

  [[nodiscard]] std::vector<std::pair<std::string_view, double>> figures() const;
};

/// Pairs clusters and crossings within a row one to one, nearest first, up to 1.5 cells apart.
TpcScore score_clusters(std::span<const Crossing> truth, std::span<const RowPosition> clusters);

}  // namespace driftline::sim
