#include <numeric>

#include "driftline/sim/tpc/simulation.hpp"
#include "driftline/tpc/cluster_finder.hpp"
#include "support.hpp"

namespace driftline::tpc {
namespace {

class FlatClusters : public testing::Test {
 protected:
  static constexpr std::size_t rows = 8;
  static constexpr PackedCluster untouched{.q_tot = 12'345};

  Geometry geometry = Geometry::rectangular(rows, 60);
  Digits digits = sim::simulate_tpc(geometry, {.occupancy = 0.1F, .time_bins = 100, .sectors = {1, 3}}, 1).digits;
  ClusterFinder finder{geometry};
  PackedResult result = finder.find_packed(digits.view());
  std::vector<PackedCluster> clusters = std::vector(result.summary.clusters + 1, untouched);
  std::vector<std::uint32_t> counts = std::vector<std::uint32_t>(5 * rows, 7);
};

TEST_F(FlatClusters, LieWhereTheCountsBeforeThemSay) {
  ASSERT_GT(result.summary.clusters, 100);
  for (const Execution& execution : every_form()) {
    std::ranges::fill(clusters, untouched);
    std::ranges::fill(counts, 7);
    const ClusterFinder own(geometry, {}, {}, execution);
    ASSERT_EQ(own.write_flat(own.find_packed(digits.view()), clusters, counts), result.summary.clusters);
    EXPECT_EQ(std::reduce(counts.begin(), counts.end()), result.summary.clusters);
    for (const ClusterRow<PackedCluster>& row : result.rows) {
      const std::size_t place = row.sector * rows + row.row;
      const std::size_t first = std::reduce(counts.data(), counts.data() + place);
      EXPECT_TRUE(std::ranges::equal(std::span(clusters).subspan(first, counts[place]), row.clusters));
    }
    EXPECT_EQ(clusters.back(), untouched);
  }
}

TEST_F(FlatClusters, ASmallBufferIsLeftAloneAndToldTheSize) {
  const std::size_t needed = result.summary.clusters;
  for (const std::size_t room : {std::size_t{0}, needed - 1})
    EXPECT_EQ(finder.write_flat(result, std::span(clusters).first(room), counts), needed);
  EXPECT_THAT(clusters, testing::Each(untouched));
  EXPECT_THAT(counts, testing::Each(7));
  EXPECT_EQ(finder.write_flat(result, std::span(clusters).first(needed), counts), needed);
  EXPECT_EQ(std::ranges::count(clusters, untouched), 1);
}

TEST_F(FlatClusters, NoClustersClearTheCounts) {
  EXPECT_EQ(finder.write_flat({}, {}, counts), 0);
  EXPECT_THAT(counts, testing::Each(0));
}

TEST_F(FlatClusters, CountsAndResultMustFitTheFinder) {
  const auto with_counts = [&](std::size_t size) {
    return [&, size] { (void)finder.write_flat(result, clusters, std::span(counts).first(size)); };
  };
  EXPECT_THAT(with_counts(4 * rows + 1), refuses_with("33 counts are not those of whole sectors of 8 rows"));
  EXPECT_THAT(with_counts(3 * rows), refuses_with("has sector 3, but the counts end after 3 sectors"));
  EXPECT_THAT([&] { (void)ClusterFinder(Geometry::rectangular(4, 60)).write_flat(result, clusters, counts); },
              refuses_with("sector 1, row 4 is out of order, or beyond this finder's 4 rows"));
  std::swap(result.rows[0], result.rows[1]);
  EXPECT_THAT(with_counts(4 * rows), refuses_with("sector 1, row 0 is out of order"));
  EXPECT_THAT(clusters, testing::Each(untouched));
}

}  // namespace
}  // namespace driftline::tpc
