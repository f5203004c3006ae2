// The cluster finder inside a readout loop: pages in, an orbit at a time, and clusters out as they become final.
#include <format>
#include <iostream>

#include "driftline/tpc/cluster_stream.hpp"
#include "driftline/tpc/raw/encoder.hpp"

namespace tpc = driftline::tpc;

int main() try {
  constexpr int first_orbit = 1000;
  const auto map = tpc::raw::ChannelMap::stand_in();
  tpc::ClusterStream stream(tpc::ClusterFinder(tpc::Geometry::alice()), {.first_orbit = first_orbit}, map);

  tpc::raw::Encoder readout({.first_orbit = first_orbit}, &map);  // Stands in for the detector.
  for (int orbit = 0; orbit < 5; ++orbit) {
    tpc::Digits digits;
    digits.add({.sector = 0, .row = 3, .pad = 20, .time = static_cast<int>(tpc::raw::first_time_bin_of(orbit))}, 60);
    const tpc::Result final = stream.add_pages(readout.encode(digits.view()));
    std::cout << std::format("orbit {}: {} clusters\n", orbit, final.summary.clusters);
  }
  std::cout << std::format("at the end: {} clusters\n", stream.finish().summary.clusters);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
