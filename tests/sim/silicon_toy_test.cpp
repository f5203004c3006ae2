#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "driftline/sim/silicon/simulation.hpp"
#include "sim/silicon/weights.hpp"
#include "support.hpp"

namespace driftline::sim {
namespace {

using tracker::Vector;

constexpr SiliconSettings ideal_silicon{.pileup = 10, .field = 3, .material = 0, .inefficiency = 0, .noise = 0};

/// At x = 100. It is 20 mm wide at z = -50 and 60 mm wide at z = 50.
silicon::Module trapezoid() {
  return {1, 1, 1, {100, 0, 0}, {0, 1, 0}, {0, 0, 1}, 10, 30, 50, 0.3F, 0.1F, 0.2F, 0.01F};
}

Vector position_of(const SiliconEvent& event, std::size_t hit) {
  return {event.hits.x[hit], event.hits.y[hit], event.hits.z[hit]};
}

bool is_primary(std::uint64_t id) { return id != 0 && (id >> 24 & 0xFFF) == 0; }

/// How far each hit of a primary is from the circle on which it set out, in mm; positive outside.
std::vector<double> misses_of(const SiliconSettings& settings) {
  const SiliconSimulation simulation(settings);
  const SiliconEvent event = simulation.event(0);
  std::vector<double> misses;
  for (std::size_t hit = 0; hit < event.particle_id.size(); ++hit) {
    if (!is_primary(event.particle_id[hit])) continue;
    // Only in a flat barrel does the circle not depend on where along a strip it passes.
    if (simulation.geometry().modules()[event.hits.module[hit]].v.z != 1) continue;
    const auto& particle = *std::ranges::lower_bound(event.particles, event.particle_id[hit], {}, &SiliconParticle::id);
    const Vector to_centre =
        particle.charge / (0.299792458e-3 * settings.field) * Vector{particle.momentum.y, -particle.momentum.x, 0};
    misses.push_back((position_of(event, hit) - Vector::from(particle.vertex) - to_centre).transverse() -
                     to_centre.norm());
  }
  return misses;
}

TEST(SiliconSimulation, TheDetectorHasInclinedModulesAndTrapezoids) {
  const silicon::Geometry geometry = toy_silicon_geometry();
  std::set<std::pair<int, int>> layers;
  std::set<std::pair<int, int>> inclined;
  for (const silicon::Module& module : geometry.modules()) {
    layers.emplace(module.volume_id, module.layer_id);
    const bool in_disk = module.volume_id != 1 && module.volume_id != 4;
    EXPECT_EQ(module.min_half_u < module.max_half_u, in_disk);
    if (!in_disk && module.v.z < 0.9F) inclined.emplace(module.volume_id, module.layer_id);
  }
  EXPECT_EQ(layers.size(), 32);
  EXPECT_THAT(inclined, testing::ElementsAre(std::pair(1, 3), std::pair(1, 4)));
}

TEST(SiliconSimulation, ATrapezoidIsNarrowAtNegativeV) {
  EXPECT_TRUE(silicon_toy::covers(trapezoid(), {100, 27, 40}));
  EXPECT_FALSE(silicon_toy::covers(trapezoid(), {100, 29, 40}));
  EXPECT_TRUE(silicon_toy::covers(trapezoid(), {100, -11, -40}));
  EXPECT_FALSE(silicon_toy::covers(trapezoid(), {100, -13, -40}));
  EXPECT_FALSE(silicon_toy::covers(trapezoid(), {100, 0, 51}));
}

TEST(SiliconSimulation, AClusterSpansTheCellsThatThePathCrosses) {
  const silicon::Geometry geometry({trapezoid()});
  SiliconEvent event;
  // From z = 9.65 to 10.55, and from y = 1.02 to 1.08.
  silicon_toy::read_out(geometry, {silicon_toy::cluster_at(geometry, 0, {100, 1.05, 10.1}, Vector{1, 0.2, 3}.unit())},
                        event);
  EXPECT_THAT(event.hits.size_u, testing::ElementsAre(1));
  EXPECT_THAT(event.hits.size_v, testing::ElementsAre(5));
  EXPECT_LT((position_of(event, 0) - Vector{100, 1.05, 10.1}).norm(), 1e-4);
}

TEST(SiliconSimulation, WeightsFollowTheOrderOfHitsAndThePt) {
  std::vector<silicon_toy::Cluster> clusters(5);
  silicon_toy::weigh(std::span(clusters).first(3), 5);
  EXPECT_EQ(clusters[0].weight, 0);
  for (const auto& [pt, total] : {std::pair(0.2, 0.2), std::pair(1.75, 0.6), std::pair(9.0, 1.0)}) {
    silicon_toy::weigh(clusters, pt);
    const std::array<double, 5> parts{10, 6, 3, 3, 6};
    for (std::size_t rank = 0; rank < parts.size(); ++rank)
      EXPECT_NEAR(clusters[rank].weight, total * parts[rank] / 28, 1e-12);
  }
}

TEST(SiliconSimulation, WithoutMaterialHitsAreWithinHalfAPitchOfTheirCircles) {
  for (const float field : {3.0F, -1.0F}) {
    SiliconSettings settings = ideal_silicon;
    settings.field = field;
    const std::vector<double> misses = misses_of(settings);
    ASSERT_GT(misses.size(), 1000);
    // A few clusters are cut short by their module's edge.
    EXPECT_LT(std::ranges::count_if(misses, [](double miss) { return std::abs(miss) > 0.051; }), misses.size() / 200);
  }
}

TEST(SiliconSimulation, MaterialScattersParticlesAndTightensTheirCircles) {
  SiliconSettings settings = ideal_silicon;
  settings.material = 1;
  settings.pileup = 100;
  std::vector<double> misses = misses_of(settings);
  std::ranges::sort(misses);
  const double inside = misses[misses.size() / 10];
  const double outside = misses[misses.size() * 9 / 10];
  EXPECT_GT(outside, 0.2);
  EXPECT_LT(inside, -1.2 * outside);
}

TEST(SiliconSimulation, StiffCentralParticlesCrossEveryBarrelAndSomeModulesOverlap) {
  SiliconSettings settings = ideal_silicon;
  settings.pileup = 50;
  const SiliconSimulation simulation(settings);
  const SiliconEvent event = simulation.event(0);
  std::map<std::uint64_t, std::set<std::pair<int, int>>> layers;
  for (std::size_t hit = 0; hit < event.particle_id.size(); ++hit) {
    const silicon::Module& module = simulation.geometry().modules()[event.hits.module[hit]];
    layers[event.particle_id[hit]].emplace(module.volume_id, module.layer_id);
  }
  double particles = 0;
  double crossed = 0;
  double hits = 0;
  for (const SiliconParticle& particle : event.particles) {
    const Vector momentum = Vector::from(particle.momentum);
    if (Vector::from(particle.vertex).transverse() > 1 || momentum.transverse() < 1 || std::abs(momentum.eta()) > 0.7)
      continue;
    particles += 1;
    crossed += static_cast<double>(layers[particle.id].size());
    hits += particle.hit_count;
  }
  ASSERT_GT(particles, 50);
  EXPECT_GT(crossed / particles, 7.9);
  EXPECT_GT(hits / crossed, 1.05);
}

TEST(SiliconSimulation, TheTruthIsConsistent) {
  const SiliconSimulation simulation;
  const SiliconEvent event = simulation.event(0);
  std::map<std::uint64_t, std::uint32_t> counts;
  for (const std::uint64_t id : event.particle_id) ++counts[id];
  for (std::size_t hit = 0; hit < event.particle_id.size(); ++hit) {
    const std::uint64_t id = event.particle_id[hit];
    EXPECT_EQ(event.weight[hit] > 0, is_primary(id) && counts[id] >= 4);
  }
  EXPECT_NEAR(std::accumulate(event.weight.begin(), event.weight.end(), 0.0), 1, 1e-9);
  EXPECT_TRUE(std::ranges::is_sorted(event.hits.module));
  const double noise = 0.2 * static_cast<double>(simulation.geometry().modules().size());
  EXPECT_NEAR(counts[0], noise, 4 * std::sqrt(noise));

  std::size_t hits = counts[0];
  std::uint64_t previous = 0;
  int displaced = 0;
  int secondaries = 0;
  for (const SiliconParticle& particle : event.particles) {
    EXPECT_LT(std::exchange(previous, particle.id), particle.id);
    EXPECT_EQ(particle.hit_count, counts[particle.id]);
    hits += particle.hit_count;
    if (!is_primary(particle.id)) {
      ++secondaries;
    } else if (Vector::from(particle.vertex).transverse() > 5) {
      ++displaced;
    }
  }
  EXPECT_EQ(hits, event.hits.x.size());
  EXPECT_GT(displaced, 50);
  EXPECT_GT(secondaries, 50);
}

TEST(SiliconSimulation, InefficiencyRemovesItsShareOfHits) {
  SiliconSettings settings = ideal_silicon;
  const auto all = static_cast<double>(SiliconSimulation(settings).event(0).hits.x.size());
  settings.inefficiency = 0.25F;
  EXPECT_NEAR(static_cast<double>(SiliconSimulation(settings).event(0).hits.x.size()) / all, 0.75, 0.03);
  settings.inefficiency = 1;
  EXPECT_THAT(SiliconSimulation(settings).event(0).hits.x, testing::IsEmpty());
}

TEST(SiliconSimulation, AnEventDependsOnlyOnItsSeedAndNumber) {
  const SiliconSimulation simulation({.events = 3, .pileup = 2});
  std::size_t number = 0;
  simulation.for_each_event(
      [&](const SiliconEvent& event) {
        const SiliconEvent alone = simulation.event(number++);
        EXPECT_EQ(event.hits.x, alone.hits.x);
        EXPECT_EQ(event.particle_id, alone.particle_id);
        EXPECT_EQ(event.weight, alone.weight);
      },
      2);
  EXPECT_EQ(number, 3);
  EXPECT_NE(simulation.event(0).hits.x, simulation.event(1).hits.x);
  EXPECT_NE(simulation.event(0).hits.x, SiliconSimulation({.seed = 2, .pileup = 2}).event(0).hits.x);
}

TEST(SiliconSimulation, RefusesBadSettingsAndModulesWithoutAPitch) {
  EXPECT_THAT([] { SiliconSimulation({.pileup = -1}); }, refuses_with("pileup"));
  silicon::Module module = trapezoid();
  module.pitch_v = 0;
  EXPECT_THAT([&] { SiliconSimulation({}, silicon::Geometry({module}, "wall.csv")); },
              refuses_with("wall.csv: module 1 of volume 1, layer 1 has no pitch"));
}

}  // namespace
}  // namespace driftline::sim
