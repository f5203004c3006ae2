#include "driftline/tpc/cluster_finder.hpp"
#include "support.hpp"

namespace driftline::tpc {
namespace {

std::size_t noisy_pads(const Settings& settings, const Pad& pad, int first_time, int run, const Execution& execution) {
  Digits digits;
  digits.add({0, 100, 0, 0}, 5);
  for (int time = first_time; time < first_time + run; ++time) digits.add({pad.sector, pad.row, pad.pad, time}, 5);
  return ClusterFinder(Geometry::alice(), settings, {}, execution).find(digits.view()).noisy_pads.size();
}

TEST(TpcNoisyPads, ARunCountsWhereverItStarts) {
  for (const Execution& execution : every_form()) {
    for (int first_time = 1; first_time <= 792; first_time += 113) {
      EXPECT_EQ(noisy_pads({}, {0, 0, 20}, first_time, 200, execution), 1);
      EXPECT_EQ(noisy_pads({}, {0, 0, 20}, first_time, 199, execution), 0);
    }
    EXPECT_EQ(noisy_pads({}, {0, 0, 20}, 793, 200, execution), 0) << "the first core ends at 992";
  }
}

TEST(TpcNoisyPads, OnlyThePresetHasBlindSpots) {
  for (const Execution& execution : every_form()) {
    for (const Pad pad : {Pad{0, 2, 7}, Pad{0, 151, 137}}) {
      EXPECT_EQ(noisy_pads({}, pad, 1, 300, execution), 1);
      EXPECT_EQ(noisy_pads(Settings::preset("o2-2024"), pad, 1, 300, execution), 0);
    }
  }
}

}  // namespace
}  // namespace driftline::tpc
