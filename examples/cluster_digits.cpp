// The cluster finder inside another program: columns in, clusters by row out.
#include <format>
#include <iostream>

#include "driftline/tpc/cluster_finder.hpp"

int main() try {
  namespace tpc = driftline::tpc;
  const tpc::ClusterFinder finder(tpc::Geometry::alice(), {.q_max_cutoff = 4});

  tpc::Digits digits;  // A DigitView borrows columns that you already have.
  digits.add({.sector = 0, .row = 3, .pad = 20, .time = 100}, 60);
  digits.add({.sector = 0, .row = 3, .pad = 21, .time = 100}, 20);

  const tpc::Result result = finder.find(digits.view());
  for (const auto& row : result.rows) {
    for (const tpc::Cluster& cluster : row.clusters) {
      std::cout << std::format("row {}: pad {:.2f}, time {:.2f}, charge {}\n", row.row, cluster.pad(), cluster.time(),
                               cluster.q_tot);
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
