// The cluster finder inside a framework such as O2: its digits, its buffer of clusters and its threads.
#include <oneapi/tbb/task_arena.h>

#include <array>
#include <format>
#include <iostream>

#include "driftline/tpc/cluster_finder.hpp"

namespace {

// These stand in for o2::tpc::Digit and o2::tpc::ClusterNative.
struct Digit {
  int time;
  float charge;
  unsigned short cru;
  unsigned char row;
  unsigned char pad;
};
struct ClusterNative {
  std::uint32_t time_and_flags;
  std::uint16_t pad;
  std::uint8_t sigma_time;
  std::uint8_t sigma_pad;
  std::uint16_t q_max;
  std::uint16_t q_tot;
};

}  // namespace

int main() try {
  namespace tpc = driftline::tpc;
  const tpc::ClusterFinder finder(tpc::Geometry::alice());
  tbb::task_arena arena(2);

  std::array<std::vector<Digit>, 36> digits;
  digits[5] = {{100, 60, 50, 3, 20}, {100, 20, 50, 3, 21}, {200, 90, 59, 150, 70}};

  std::array<std::span<const tpc::O2Digit>, 36> sectors;
  for (std::size_t sector = 0; sector < sectors.size(); ++sector)
    sectors[sector] = tpc::as_o2_digits(digits[sector].data(), digits[sector].size());

  tpc::PackedResult result;  // Keep it from frame to frame.
  arena.execute([&] { finder.find_in_o2_digits(result, sectors); });

  std::vector<ClusterNative> clusters(result.summary.clusters);
  std::vector<std::uint32_t> counts(sectors.size() * 152);
  const std::size_t needed =
      finder.write_flat(result, tpc::as_packed_clusters(clusters.data(), clusters.size()), counts);
  if (needed > clusters.size()) throw std::length_error("the buffer is too small, and nothing was written");

  std::cout << std::format("{} clusters, {} in row 3 of sector 5, with charge {}\n", needed, counts[5 * 152 + 3],
                           clusters.front().q_tot);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
