// What only the GPU's back ends have: pieces, limited memory, and digits and clusters that stay on the device.
#include "driftline/sim/tpc/simulation.hpp"
#include "tpc/device_digits.hpp"
#include "tpc/random_frames.hpp"
#include "tpc/raw_support.hpp"

namespace driftline::tpc {
namespace {

TEST(TpcDevice, DigitsAndClustersMayStayOnTheDevice) {
  for (const Execution& execution : gpu_forms()) {
    DeviceResult result;
    PackedDeviceResult packed;
    for (std::uint64_t seed = 0; seed < 25; ++seed) {
      SCOPED_TRACE(seed);
      Random random{seed, 31};
      const Geometry geometry = random_geometry(random);
      const Settings settings = random_settings(random);
      const std::vector<Digits> orders = in_several_orders(random_digits(random, geometry), false, random);
      const ClusterFinder on_cpu(geometry, settings);
      const ClusterFinder finder(geometry, settings, {}, execution);
      for (const Digits& digits : {orders[1], orders[2]}) {
        finder.find_on_device(result, DeviceDigits(digits, execution).view());
        expect_same(on_host(result), on_cpu.find(digits.view()));
      }
      if (geometry.longest_row() > PackedCluster::max_pads) continue;
      finder.find_on_device(packed, DeviceDigits(orders[4], execution).view());
      expect_same(on_host(packed), on_cpu.find_packed(orders[4].view()));
    }
  }
}

TEST(TpcDevice, TheCallersDefaultStreamMayBeAwaitedButNoNullEvent) {
  const Digits digits = raw::digits_of({{0, 5, 0, 3, 9.0F}});
  for (const Execution& execution : gpu_forms()) {
    const ClusterFinder finder(Geometry::alice(), {}, {}, execution);
    const DeviceDigits on_device(digits, execution);
    DeviceResult result;
    EXPECT_THAT([&] { finder.find_on_device(result, on_device.view(), After::event(nullptr)); }, refuses_with("event"));
    finder.find_on_device(result, on_device.view(), After::stream(nullptr));
    EXPECT_EQ(result.summary.clusters, 1);
    finder.find_on_device(result, on_device.view(), {});  // Still a Request.
    EXPECT_EQ(result.summary.clusters, 1);
    if (execution.backend == Backend::cuda_on_host) continue;
    EXPECT_THAT([&] { finder.find_on_device(result, digits.view()); }, refuses_with("column sector must lie wholly"));
  }
}

TEST(TpcDevice, FaultsInDeviceMemoryAreNamed) {
  for (const Execution& execution : gpu_forms()) {
    const ClusterFinder finder(Geometry::alice(), {}, {}, execution);
    DeviceResult result;
    const auto find = [&](const raw::Listed& list) {
      return [&, list] { finder.find_on_device(result, DeviceDigits(raw::digits_of(list), execution).view()); };
    };
    EXPECT_THAT(find({{0, 5, 0, 3, 9.0F}, {0, 5, 0, 66, 9.0F}}), refuses_with("digit 1 (sector 0, row 0, pad 66"));
    EXPECT_THAT(find({{0, 5, 0, 3, 9.0F}, {0, 5, 0, 3, 9.0F}}), refuses_with("a duplicate"));
    EXPECT_THAT(find({{0, -5, 0, 3, 9.0F}}), refuses_with("negative"));
    find({})();
    EXPECT_TRUE(result.sectors.empty());
    EXPECT_THAT([&] { ClusterFinder(Geometry::alice()).find_on_device(result, {}); }, refuses_with("back end cuda"));
  }
}

TEST(TpcDevice, AFrameLargerThanTheMemoryGoesInPieces) {
  const Geometry geometry = Geometry::rectangular(6, 50);
  const Digits digits =
      sim::simulate_tpc(geometry, {.occupancy = 0.2F, .time_bins = 4000, .noisy_pads = 3, .sectors = {1, 4}}).digits;
  constexpr std::size_t memory = 3'000'000;
  ASSERT_GT(digits.size() * 13, memory);
  for (Execution execution : gpu_forms()) {
    execution.threads = 2;
    execution.device_memory = memory;
    for (const bool neural : {false, true}) {
      const Networks networks = neural ? Networks::shipped() : Networks{};
      const Settings settings = networks.adapt({.noisy_first_fragment_only = neural, .fragment_length = 100});
      const Result expected = ClusterFinder(geometry, settings, {}, {}, networks).find(digits.view());
      EXPECT_GT(expected.summary.noisy_pads, 0);
      const ClusterFinder finder(geometry, settings, {}, execution, networks);
      expect_same(finder.find(digits.view()), expected);
    }
  }
}

TEST(TpcDevice, FragmentsThatFitOnlyOneAtATimeGoOneAtATime) {
  const Geometry geometry = Geometry::rectangular(6, 50);
  const Digits digits =
      sim::simulate_tpc(geometry, {.occupancy = 0.2F, .time_bins = 900, .sectors = {0, 1, 2, 3}}).digits;
  for (Execution execution : gpu_forms()) {
    execution.device_memory = digits.size() / 4 * 120;
    expect_same(ClusterFinder(geometry, {}, {}, execution).find(digits.view()),
                ClusterFinder(geometry).find(digits.view()));
  }
}

TEST(TpcDevice, AFragmentThatDoesNotFitIsAClearError) {
  const Geometry geometry = Geometry::rectangular(6, 50);
  const Digits digits = sim::simulate_tpc(geometry, {.occupancy = 0.2F, .time_bins = 3000}).digits;
  for (Execution execution : gpu_forms()) {
    execution.device_memory = 1'000'000;
    const ClusterFinder finder(geometry, {.fragment_length = 2000}, {}, execution);
    EXPECT_THAT([&] { return finder.find(digits.view()); },
                testing::ThrowsMessage<DeviceMemoryError>(testing::HasSubstr("lower fragment_length")));
    EXPECT_EQ(finder.find(raw::digits_of({{0, 5, 0, 3, 9.0F}}).view()).summary.clusters, 1);
  }
}

TEST(TpcDevice, ManyClustersAtOneTimeAreSorted) {
  const Geometry geometry = Geometry::rectangular(2, 1000);
  Digits digits;
  for (std::uint16_t pad = 0; pad < 2000; pad += 2)
    digits.add({0, static_cast<std::uint16_t>(pad / 1000), static_cast<std::uint16_t>(pad % 1000), 7}, 20);
  for (const Execution& execution : gpu_forms())
    expect_same(ClusterFinder(geometry, {}, {}, execution).find(digits.view()),
                ClusterFinder(geometry).find(digits.view()));
}

TEST(TpcDevice, AMissingGpuIsNeverReplacedInSilence) {
  for (const std::string name : {"cuda", "hip"}) {
    const Execution absent{.backend = backend_named(name), .device = static_cast<int>(gpu_names().size())};
    EXPECT_THAT(
        [&] { return ClusterFinder(Geometry::alice(), {}, {}, absent); },
        refuses_with(gpu_forms().back().backend == absent.backend ? "there is no GPU" : "the back end " + name));
  }
}

}  // namespace
}  // namespace driftline::tpc
