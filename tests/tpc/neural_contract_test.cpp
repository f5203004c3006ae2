// What O2's networks are given, and what is made of their answers.

#include <cmath>

#include "driftline/tpc/cluster_finder.hpp"
#include "support.hpp"
#include "tpc/scripted_runner.hpp"

namespace driftline::tpc {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

constexpr std::size_t usual_inputs = 346;
constexpr std::uint8_t both_splits = flag::split_in_pad | flag::split_in_time;

nn::Model answering(const std::vector<float>& outputs) {
  return scripted({4, usual_inputs, outputs.size()}, [outputs](std::span<const float>) { return outputs; });
}

/// A peak of 40 on pad 10 at time 20, with charge on the next pad and in the next time bin.
Digits corner() {
  Digits digits;
  digits.add({0, 0, 10, 20}, 40);
  digits.add({0, 0, 11, 20}, 10);
  digits.add({0, 0, 10, 21}, 10);
  digits.labels = {{0, 1, 2, 3}, {7, 8, 7}};
  return digits;
}

Result find(const Networks& networks, const NeuralSettings& neural = {}, const Digits& digits = corner()) {
  std::vector<Result> results;
  for (const Execution& execution : every_form()) {
    const ClusterFinder finder(Geometry::rectangular(1, 30), {.neural = neural}, {}, execution, networks);
    results.push_back(finder.find(digits.view()));
    EXPECT_TRUE(results.back().rows == results.front().rows);
    EXPECT_EQ(results.back().summary, results.front().summary);
  }
  return results.front();
}

std::vector<Cluster> clusters_of(const Networks& networks, const NeuralSettings& neural = {}) {
  return find(networks, neural).rows[0].clusters;
}

nn::Model one_cluster() { return answering({0.25, -0.5, 0.5, 0.75, 2}); }
nn::Model two_clusters() { return answering({-1, 1, -0.5, 0.5, 0.5, 0.25, 0.75, 1, 2, 3}); }
constexpr Cluster single{1248, 656, 40, 80, 24, 16, 0};
constexpr Cluster first_of_pair{1248, 576, 40, 80, 24, 16, both_splits};
constexpr Cluster second_of_pair{1312, 704, 40, 120, 32, 8, both_splits};

TEST(TpcWindow, CentresRowsAndHidesWhatLiesOutside) {
  const Geometry geometry({{.pads = 9}, {.pads = 4}, {.pads = 4, .chamber = 1}});
  Digits digits;
  digits.add({0, 1, 0, 0}, 40);
  digits.add({0, 1, 1, 1}, 10);
  digits.add({0, 0, 1, 0}, 2);
  digits.add({0, 0, 2, 1}, 1);
  digits.add({0, 2, 0, 0}, 2);
  const Settings settings{.neural = {.window_rows = 1, .window_pads = 1, .window_times = 1, .boundary_value = -2}};
  const std::vector<float> expected{-2, 0.05F,      0,  -2, 0,  0.025F, -2, 0,  0,      // centred on pad 2
                                    -2, -2,         -2, -2, 1,  0,      -2, 0,  0.25F,  // the peak's own row
                                    -2, -2,         -2, -2, -2, -2,     -2, -2, -2,     // another chamber
                                    0,  1.0F / 152, 0};
  for (const Execution& execution : every_form()) {
    const Result result = ClusterFinder(geometry, settings, {}, execution).find(digits.view(), {.windows = true});
    EXPECT_THAT(result.windows, ElementsAre(PeakWindow{{0, 1, 0, 0}, 40, expected}));
  }
}

TEST(TpcWindow, EndsWithTheFrame) {
  const NeuralSettings neural{.window_rows = 0, .window_pads = 0, .window_times = 2, .index_data = false};
  for (const Execution& execution : every_form()) {
    const auto window_until = [&](int last_time_bin) {
      const ClusterFinder finder(Geometry::alice(), {.last_time_bin = last_time_bin, .neural = neural}, {}, execution);
      return finder.find(corner().view(), {.windows = true}).windows.at(0).inputs;
    };
    EXPECT_THAT(window_until(21), ElementsAre(0, 0, 1, 0.25, -1));
    EXPECT_THAT(window_until(22), ElementsAre(0, 0, 1, 0.25, 0));
  }
}

TEST(TpcDecision, OneOutputMustExceedTheThreshold) {
  const Networks networks{answering({0.5}), one_cluster()};
  EXPECT_THAT(clusters_of(networks, {.class_threshold = 0.62F}), ElementsAre(single));
  EXPECT_THAT(clusters_of(networks, {.class_threshold = 0.63F}), IsEmpty());
  EXPECT_THAT(clusters_of(networks, {.class_threshold = 0.49F, .logits = false}), ElementsAre(single));
  EXPECT_EQ(find(networks, {.class_threshold = 0.5F, .logits = false}).summary.rejected_peaks, 1);
  EXPECT_THAT(clusters_of(networks, {.class_threshold = 1, .classify = false}), ElementsAre(single));
}

TEST(TpcDecision, TheLargestOutputCountsTheClusters) {
  const auto given = [](const std::vector<float>& scores) {
    return clusters_of({answering(scores), one_cluster(), two_clusters()});
  };
  EXPECT_THAT(given({3, 1, 2}), IsEmpty());
  EXPECT_THAT(given({-3, -1, -2}), ElementsAre(single));
  EXPECT_THAT(given({1, 2, 3}), ElementsAre(first_of_pair, second_of_pair));
  EXPECT_THAT(given({1, 2, 0, 3}), ElementsAre(first_of_pair, second_of_pair));
}

TEST(TpcMeasurement, ADoublePeakWithoutAPairRegressorIsOneSplitCluster) {
  Cluster split = single;
  split.flags = both_splits;
  EXPECT_THAT(clusters_of({answering({1, 2, 3}), one_cluster()}), ElementsAre(split));
}

TEST(TpcMeasurement, TheCentreOfGravityIsTheClassicalOne) {
  const std::vector<Cluster> classical = clusters_of({});
  ASSERT_THAT(classical, SizeIs(1));
  EXPECT_EQ(clusters_of({answering({1})}), classical);
  EXPECT_EQ(clusters_of({answering({1, 2, 3}), one_cluster(), two_clusters()}, {.centre_of_gravity = true}), classical);
  EXPECT_THAT(clusters_of({answering({-1})}), IsEmpty());
}

TEST(TpcMeasurement, BothClustersOfAPairHaveTheLabels) {
  const Result result = find({answering({1, 2, 3}), one_cluster(), two_clusters()});
  EXPECT_EQ(result.rows[0].labels, (LabelLists{{0, 2, 4}, {7, 8, 7, 8}}));
}

TEST(TpcMeasurement, TheSecondOfAPairOutlivesTheFirst) {
  for (const float first_charge : {0.0F, NAN}) {
    const nn::Model pair = answering({-1, 1, -0.5, 0.5, 0.5, 0.25, 0.75, 1, first_charge, 3});
    EXPECT_THAT(clusters_of({answering({1, 2, 3}), one_cluster(), pair}), ElementsAre(second_of_pair));
  }
}

TEST(TpcMeasurement, WildOutputsAreClamped) {
  EXPECT_THAT(clusters_of({.regressor = answering({-1e30F, -1e30F, -1, 1e30F, 1e30F})}),
              ElementsAre(Cluster{0, 0, 40, 65535, 255, 0, flag::single}));
  EXPECT_EQ(clusters_of({.regressor = answering({1e30F, 0, 1, 1, 2, 9, 9})}).at(0).pad(), 29);
  EXPECT_THAT(clusters_of({.regressor = answering({0, 0, 1, 1, -2})}), IsEmpty());
}

TEST(TpcMeasurement, AWidthIsZeroWithoutChargeAlongItsAxis) {
  Digits digits;
  digits.add({0, 0, 10, 20}, 40);
  digits.add({0, 0, 10, 21}, 10);
  EXPECT_THAT(find({.regressor = one_cluster()}, {}, digits).rows[0].clusters,
              ElementsAre(Cluster{1248, 656, 40, 80, 24, 0, flag::single}));
}

TEST(TpcMeasurement, SplitFlagsComeFromSharedCells) {
  Digits digits;
  digits.add({0, 0, 10, 20}, 40);
  digits.add({0, 0, 11, 20}, 5);
  digits.add({0, 0, 12, 20}, 40);
  const auto split_flags = [&](bool from_sharing) {
    const Result result = find({.regressor = one_cluster()}, {.flags_from_sharing = from_sharing}, digits);
    return result.rows[0].clusters.at(1).flags & both_splits;
  };
  EXPECT_EQ(split_flags(true), flag::split_in_pad);
  EXPECT_EQ(split_flags(false), 0);
}

TEST(TpcNetworks, NonFiniteOutputsAreLeftOutAndCounted) {
  for (const Networks& networks :
       {Networks{answering({NAN}), one_cluster()}, Networks{answering({0, INFINITY, 0}), one_cluster()},
        Networks{.regressor = answering({0, 0, -INFINITY, 1, 2})}}) {
    const Summary summary = find(networks).summary;
    EXPECT_EQ(summary.clusters, 0);
    EXPECT_EQ(summary.non_finite_outputs, 1);
    EXPECT_THAT(summary.warnings(), ElementsAre(testing::HasSubstr("a NaN or an infinity")));
  }
}

TEST(TpcNetworks, AMisfitIsRefusedWithBothSizes) {
  const auto making = [](const Networks& networks, const NeuralSettings& neural = {}) {
    return [=] { ClusterFinder(Geometry::alice(), {.neural = neural}, {}, {}, networks); };
  };
  EXPECT_THAT(making({answering({1})}, {.window_rows = 1}),
              refuses_with("takes 346 inputs, but the settings give 150"));
  EXPECT_THAT(making({.regressor = two_clusters()}), refuses_with("has 10 outputs, but a regressor must have 5 or 7"));
  EXPECT_THAT(making({answering({1, 2, 3}), one_cluster(), one_cluster()}), refuses_with("must have 10"));
  EXPECT_THAT(making({.pair_regressor = two_clusters()}), refuses_with("needs a regressor"));
}

TEST(TpcNetworks, MetadataGivesTheSettingsAndMustAgree) {
  Networks networks{answering({1}), one_cluster()};
  networks.classifier->metadata["nnClusterizerSizeInputRow"] = "1";
  EXPECT_EQ(networks.adapt().neural.window_rows, 1);
  networks.regressor->metadata["nnClusterizerSizeInputRow"] = "2";
  EXPECT_THAT([&] { (void)networks.adapt(); }, refuses_with("was made for nnClusterizerSizeInputRow = 1"));
}

}  // namespace
}  // namespace driftline::tpc
