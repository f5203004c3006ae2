// Also built alone for ThreadSanitizer. That reports false races inside oneTBB, so the finders here start no threads of
// that kind: the CPU's have one, and the GPU's use std::jthread.
#include <thread>

#include "driftline/lst/track_finder.hpp"
#include "driftline/sim/tpc/simulation.hpp"
#include "driftline/sim/tracker/simulation.hpp"
#include "driftline/tpc/cluster_finder.hpp"
#include "support.hpp"

namespace driftline {
namespace {

template <class Work>
void in_three_threads(const Work& work) {
  std::vector<std::jthread> threads(3);
  for (auto& thread : threads) {
    thread = std::jthread([&] {
      for (int call = 0; call < 2; ++call) work();
    });
  }
}

TEST(SharedFinder, GivesEveryThreadTheSameClusters) {
  const auto geometry = tpc::Geometry::rectangular(8, 60);
  const tpc::Digits digits =
      sim::simulate_tpc(geometry, {.occupancy = 0.2F, .time_bins = 300, .sectors = {0, 1}}, 1).digits;
  for (const tpc::Networks& networks : {tpc::Networks{}, tpc::Networks::shipped()}) {
    const tpc::Settings settings = networks.adapt({.noisy_first_fragment_only = false, .fragment_length = 100});
    for (const Execution& execution : {Execution{.threads = 1}, {.backend = Backend::cuda_on_host, .threads = 2}}) {
      const tpc::Result expected =
          tpc::ClusterFinder(geometry, settings, {}, {.threads = 1}, networks).find(digits.view());
      ASSERT_GT(expected.summary.clusters, 1000);
      const tpc::ClusterFinder finder(geometry, settings, {}, execution, networks);
      in_three_threads([&] { EXPECT_TRUE(finder.find(digits.view()).rows == expected.rows); });
    }
  }
}

TEST(SharedFinder, GivesEveryThreadTheSameCandidates) {
  const auto geometry = lst::Geometry::builtin();
  const lst::Event event =
      sim::LstSimulation(geometry, {.workload = sim::Workload::collisions, .pileup = 2}).event(0).event;
  const auto expected =
      lst::TrackFinder(geometry, {}, lst::Networks::shipped(), {.threads = 1}).find(event.view()).candidates;
  ASSERT_GT(expected.size(), 10);
  for (const Backend backend : {Backend::cpu, Backend::cuda_on_host}) {
    const lst::TrackFinder finder(geometry, {}, lst::Networks::shipped(), {.backend = backend, .threads = 1});
    in_three_threads([&] { EXPECT_TRUE(finder.find(event.view()).candidates == expected); });
  }
}

}  // namespace
}  // namespace driftline
