#include <cmath>

#include "driftline/sim/tpc/simulation.hpp"
#include "driftline/tpc/cluster_finder.hpp"
#include "driftline/truth/tpc/score.hpp"
#include "support.hpp"

namespace driftline::sim {
namespace {

TEST(TpcSimulation, ASeedGivesOneFrameOnAnyThreads) {
  const auto geometry = tpc::Geometry::rectangular(6, 40);
  const TpcFrame one = simulate_tpc(geometry, {.seed = 4, .labels = true, .sectors = {3, 1}}, 1);
  const TpcFrame many = simulate_tpc(geometry, {.seed = 4, .labels = true, .sectors = {1, 3}}, 0);
  EXPECT_EQ(one.digits.charge, many.digits.charge);
  EXPECT_EQ(one.digits.labels, many.digits.labels);
  EXPECT_NE(one.digits.charge, simulate_tpc(geometry, {.seed = 5, .sectors = {1, 3}}).digits.charge);
}

TEST(TpcSimulation, ClustersLieWhereTheTruthSays) {
  const auto geometry = tpc::Geometry::rectangular(20, 100);
  const TpcFrame frame = simulate_tpc(geometry, {.occupancy = 0.03F, .time_bins = 3000});
  EXPECT_NEAR(static_cast<double>(frame.digits.size()) / (2000 * 3000), 0.03, 0.009);
  std::vector<truth::RowPosition> positions;
  for (const auto& row : tpc::ClusterFinder(geometry).find(frame.digits.view()).rows) {
    for (const tpc::Cluster& cluster : row.clusters)
      positions.push_back({row.sector, row.row, cluster.pad(), cluster.time()});
  }
  const truth::TpcScore score = truth::score_clusters(frame.truth, positions);
  EXPECT_GT(score.efficiency, 0.85);
  EXPECT_LT(score.pad_error, 0.2);
  EXPECT_LT(score.time_error, 0.25);
}

TEST(TpcScore, PairsNearestFirstAndOneToOne) {
  const std::vector<truth::RowCrossing> truth{{.position = {0, 0, 10, 10}, .q_max = 20},
                                              {.position = {0, 0, 11, 10}, .q_max = 20},
                                              {.position = {0, 0, 30, 10}, .q_max = 20, .looper = true},
                                              {.position = {0, 0, 50, 10}, .q_max = 5}};
  const std::vector<truth::RowPosition> clusters{{0, 0, 10.875, 10}, {0, 0, 30, 10}, {0, 1, 10, 10}, {0, 0, 10, 11.6}};
  const truth::TpcScore score = truth::score_clusters(truth, clusters);
  EXPECT_EQ(score.efficiency, 0.5);
  EXPECT_EQ(score.fake_rate, 0.5);
  EXPECT_EQ(score.precise, 0.5);
  EXPECT_EQ(score.pad_error, 0.125);
  EXPECT_TRUE(std::isnan(truth::score_clusters({}, {}).efficiency));
}

}  // namespace
}  // namespace driftline::sim
