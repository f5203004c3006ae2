// What stands before any back end: the cut in time, the tail filter and the rebinning.
#include <cmath>

#include "tpc/random_frames.hpp"

namespace driftline::tpc {
namespace {

/// Each charge in turn, from `time` on.
void add_pulse(Digits& digits, std::uint16_t pad, int time, const std::vector<float>& charges) {
  for (const float charge : charges) digits.add({0, 0, pad, time++}, charge);
}

/// On every back end.
Result found_in(const Digits& digits, const Settings& settings) {
  const auto find = [&](const Execution& execution) {
    return ClusterFinder(Geometry::rectangular(1, 40), settings, {}, execution).find(digits.view());
  };
  const Result expected = find({.backend = Backend::reference});
  for (const Execution& execution : every_form()) expect_same(find(execution), expected);
  return expected;
}

TEST(TpcTailFilter, MakesOneClusterOfAParticleAndItsTail) {
  Digits digits;
  add_pulse(digits, 10, 18, {50, 300, 1023, 1023, 400, 150, 300, 150, 300, 150, 300, 150, 300, 150});
  add_pulse(digits, 12, 17, {7, 7, 200, 200});
  add_pulse(digits, 16, 20, {20, 60, 20});
  add_pulse(digits, 10, 35, {20, 60, 20});
  // The tails start at 19. From 32 on the level is 511.5, 255.75, 127.875, and under 100 at 35.
  const Result result = found_in(digits, {.hip_tail_filter = true});
  const ClusterRow<Cluster>& row = result.rows.front();
  ASSERT_EQ(row.tails, (std::vector<ClusterTail>{{2, 4696 + 400, 16}}));
  const double share = 400.0 / 5096;
  EXPECT_EQ(
      row.clusters[2],
      (Cluster{.time_packed = std::lround(64 * (19 + 7.5)),
               .pad_packed = static_cast<std::uint32_t>(std::lround(64 * (10 + 2 * share))),
               .q_max = 1023,
               .q_tot = 5096,
               .sigma_pad_packed = static_cast<std::uint8_t>(std::lround(32 * 2 * std::sqrt(share * (1 - share))))}));
  EXPECT_EQ(result.summary.tail_digits, 15);
  EXPECT_EQ(row.clusters[1].q_tot, 100) << "a pad 6 away keeps its cluster";
  EXPECT_EQ(row.clusters.back().q_tot, 100) << "so does a time after the tail";
}

TEST(TpcTailFilter, KeepsTheChargeThatQTotCannotHold) {
  Digits digits;
  add_pulse(digits, 10, 100, std::vector<float>(80, 1023));
  const ClusterRow<Cluster> row = found_in(digits, {.hip_tail_filter = true}).rows.front();
  ASSERT_EQ(row.tails.size(), 1);
  EXPECT_EQ(row.tails[0].charge, 80 * 1023);
  EXPECT_EQ(row.clusters[0].q_tot, 65535);
}

TEST(TpcTailFilter, LeavesARingingPadUnjudgedByWhatRemains) {
  Digits digits;
  add_pulse(digits, 10, 20, {1023});
  add_pulse(digits, 10, 21, std::vector<float>(400, 30));
  EXPECT_TRUE(found_in(digits, {.hip_tail_filter = true}).noisy_pads.empty());
  EXPECT_EQ(found_in(digits, {.noisy_saturation = 0, .hip_tail_filter = true}).noisy_pads.size(), 1);
}

TEST(TpcTailFilter, CannotBePacked) {
  const ClusterFinder finder(Geometry::alice(), {.hip_tail_filter = true});
  EXPECT_THAT([&] { return finder.find_packed({}); }, refuses_with("hipTailFilter"));
}

TEST(TpcCut, LeavesOutTheDigitsAfterIt) {
  Digits digits;
  add_pulse(digits, 10, 49, {20, 60, 20});
  add_pulse(digits, 20, 70, {20, 60, 20});
  const Result result = found_in(digits, {.cut_time_bin = 50});
  ASSERT_EQ(result.summary.clusters, 1);
  EXPECT_EQ(result.rows[0].clusters[0].q_tot, 80);
  EXPECT_EQ(result.summary.late_digits, 4);
}

TEST(TpcRebinning, KeepsTheChargeTimeAndWidthOfALongPulse) {
  for (const int width : {2, 3, 4}) {
    Digits digits;
    double charge = 0;
    for (int time = 80; time < 122; ++time) {
      const double signal = 100 * std::exp(-std::pow((time - 100.7) / width, 2) / 2);
      add_pulse(digits, 10, time, {static_cast<float>(signal + 50)});
      charge += signal;
    }
    const Result result = found_in(digits, {.pedestal = 50, .rebin_time = width});
    ASSERT_EQ(result.summary.clusters, 1);
    const Cluster& cluster = result.rows[0].clusters[0];
    EXPECT_NEAR(cluster.q_tot / charge, 1, 0.03);
    EXPECT_NEAR(cluster.time(), 100.7, 0.06 * width);
    EXPECT_NEAR(cluster.sigma_time() / width, 1, 0.05);
    EXPECT_EQ(result.summary.digits, digits.size());
  }
}

TEST(TpcStages, EveryFormAndOrderGivesTheReferenceResult) {
  Summary seen;
  std::size_t tails = 0;
  for (std::uint64_t seed = 0; seed < 120 && !HasFailure(); ++seed) {
    Random random{seed, 20};
    const Geometry geometry = random_geometry(random);
    const Networks networks = seed % 7 == 0 && geometry.longest_row() < 4096 ? Networks::shipped() : Networks{};
    const Settings settings = networks.adapt(with_random_stages(random_settings(random), random));
    const Calibration calibration = random_calibration(random, geometry);
    const Request request{.digit_states = random.chance(0.5)};
    const std::vector<Digits> orders = in_several_orders(random_digits(random, geometry), seed % 3 == 0, random);
    const Result expected = ClusterFinder(geometry, settings, calibration, {.backend = Backend::reference}, networks)
                                .find(orders.front().view(), request);
    seen += expected.summary;
    for (const auto& row : expected.rows) tails += row.tails.size();
    for (std::size_t order = seed; const Execution& execution : every_form()) {
      if (execution.backend == Backend::reference) continue;
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << name_of(execution));
      const ClusterFinder finder(geometry, settings, calibration, execution, networks);
      expect_same(finder.find(orders[order++ % orders.size()].view(), request), expected);
    }
  }
  for (const std::size_t count : {seen.clusters, seen.noisy_pads, seen.late_digits, seen.tail_digits, tails})
    EXPECT_GT(count, 100) << "the frames no longer cover every case: " << seen.text();
}

}  // namespace
}  // namespace driftline::tpc
