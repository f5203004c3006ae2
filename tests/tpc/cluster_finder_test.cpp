#include "driftline/tpc/cluster_finder.hpp"

#include <algorithm>
#include <thread>

#include "support.hpp"

namespace driftline::tpc {
namespace {

/// A peak of 30 with 10 on the next pad and 10 in the next time bin: the centre is 0.2 further on both axes.
void add_corner(Digits& digits, std::uint16_t pad, int time, float unit = 10, float pedestal = 0) {
  digits.add({0, 0, pad, time}, pedestal + 3 * unit);
  digits.add({0, 0, static_cast<std::uint16_t>(pad + 1), time}, pedestal + unit);
  digits.add({0, 0, pad, time + 1}, pedestal + unit);
}

Cluster corner_cluster(int pad, int time) { return {std::int64_t{64} * time + 13, 64U * pad + 13, 30, 50, 13, 13, 0}; }

/// Every other pad in every other time bin is the most clusters that a frame can hold.
Digits lattice(const Geometry& geometry, int time_bins, int time_step = 2) {
  Digits digits;
  for (int time = 0; time < time_bins; time += time_step) {
    for (int row = 0; row < geometry.rows(); ++row) {
      for (int pad = 0; pad < geometry.pads(row); pad += 2)
        digits.add({0, static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(pad), time}, 20);
    }
  }
  return digits;
}

TEST(TpcGeometry, AliceHasItsPads) {
  const Geometry alice = Geometry::alice();
  EXPECT_EQ(alice.rows(), 152);
  EXPECT_EQ(alice.pads_per_sector(), 14560);
  EXPECT_THAT((std::vector{alice.pads(0), alice.pads(62), alice.pads(63), alice.pads(151)}),
              testing::ElementsAre(66, 100, 76, 138));
}

TEST(TpcFinder, EmptyInputGivesEmptyOutput) {
  for (const Execution& execution : every_form()) {
    const Result result = ClusterFinder(Geometry::alice(), {}, {}, execution).find({});
    EXPECT_TRUE(result.rows.empty());
    EXPECT_EQ(result.summary, Summary{});
  }
}

TEST(TpcFinder, FloatOutputKeepsHighPadsAndLateTimes) {
  Digits digits;
  add_corner(digits, 5, 10);
  add_corner(digits, 8000, 1'000'000'001);
  for (const Execution& execution : every_form()) {
    const ClusterFinder finder(Geometry::rectangular(1, max_pads_per_row), {}, {}, execution);
    EXPECT_THAT(finder.find(digits.view()).rows[0].clusters,
                testing::ElementsAre(corner_cluster(5, 10), corner_cluster(8000, 1'000'000'001)));
    EXPECT_THAT([&] { (void)finder.find_packed(digits.view()); }, refuses_with("up to 1024 pads"));
  }
}

TEST(TpcFinder, PackedTimesWrapWithAWarning) {
  Digits digits;
  add_corner(digits, 5, 500);
  add_corner(digits, 5, PackedCluster::time_bins + 100);
  for (const Execution& execution : every_form()) {
    const PackedResult result = ClusterFinder(Geometry::alice(), {}, {}, execution).find_packed(digits.view());
    // Floats are 1/32 apart there, so O2 gets 12/64 for 0.2.
    EXPECT_EQ(result.rows[0].clusters.at(0).time_packed(), 6412);
    EXPECT_EQ(result.rows[0].clusters.at(1).time_packed(), 32013);
    EXPECT_THAT(result.summary.warnings(), testing::ElementsAre(testing::HasSubstr("1 cluster wrapped")));
  }
}

TEST(TpcFinder, OtherElectronicsComeIntoRange) {
  Digits digits;
  add_corner(digits, 5, 10, 640, 1000);
  add_corner(digits, 20, 10, 640, 3000);
  digits.add({0, 0, 4, 10}, 1099);
  digits.add({0, 0, 40, 50}, 1e30F);
  const Calibration calibration{.pedestals = {{{0, 0, 20}, 3000}, {{0, 0, 21}, 3000}}};
  for (const Execution& execution : every_form()) {
    const Settings settings{.pedestal = 1000, .threshold = 100, .charge_scale = 1.0F / 64};
    const Result result = ClusterFinder(Geometry::alice(), settings, calibration, execution).find(digits.view());
    const Cluster saturated{3200, 2560, 1023, 1024, 0, 0, flag::single};
    EXPECT_THAT(result.rows[0].clusters,
                testing::ElementsAre(corner_cluster(5, 10), corner_cluster(20, 10), saturated));
    EXPECT_EQ(result.summary, (Summary{.digits = 8, .clusters = 3, .suppressed_digits = 1, .saturated_digits = 1}));
  }
}

TEST(TpcFinder, ARowTakesAnyNumberOfClusters) {
  const Geometry geometry = Geometry::rectangular(1, 3000);
  const Digits digits = lattice(geometry, 1000);
  EXPECT_EQ(ClusterFinder(geometry, {.disable_noisy_pad_filter = true}).find(digits.view()).rows[0].clusters.size(),
            750'000);
}

TEST(TpcFinder, ThreadsCanShareAFinderThatHasThreadsOfItsOwn) {
  const Digits digits = lattice(Geometry::alice(), 300, 9);
  const ClusterFinder finder(Geometry::alice());
  const Result expected = finder.find(digits.view());
  std::vector<std::jthread> threads(4);
  for (auto& thread : threads)
    thread = std::jthread([&] { EXPECT_TRUE(finder.find(digits.view()).rows == expected.rows); });
}

TEST(TpcFinder, ProgressReachesOneAndCanCancel) {
  const Digits digits = lattice(Geometry::alice(), 1000, 50);
  const ClusterFinder finder(Geometry::alice());
  EXPECT_THAT([&] { (void)finder.find(digits.view(), {.progress = [](double) { throw InputError("enough"); }}); },
              refuses_with("enough"));
  std::vector<double> shares;
  EXPECT_EQ(finder.find(digits.view(), {.progress = [&](double share) { shares.push_back(share); }}).summary.clusters,
            digits.size());
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.back(), 1);
}

TEST(TpcFinder, ScratchStaysUnder32MegabytesAThreadInTheDensestFrame) {
  if (!can_count_memory) GTEST_SKIP() << "the sanitizer replaces the allocator that this test asks";

  const Digits digits = lattice(Geometry::alice(), 3000);
  for (const int threads : {1, 2}) {
    const std::size_t before = allocated_bytes();
    const ClusterFinder finder(Geometry::alice(), {.disable_noisy_pad_filter = true}, {}, {.threads = threads});
    EXPECT_EQ(finder.find(digits.view()).summary.clusters, digits.size());
    EXPECT_THAT(allocated_bytes() - before, testing::AllOf(testing::Gt(1'000'000), testing::Lt(threads * 32'000'000)));
  }
}

}  // namespace
}  // namespace driftline::tpc
