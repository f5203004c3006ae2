#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "driftline/sim/tracker/simulation.hpp"
#include "driftline/truth/tracker/score.hpp"
#include "sim/tracker/readout.hpp"
#include "support.hpp"

namespace driftline::sim {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using tracker::Vector;

/// At 3.8 T.
constexpr double cm_per_gev = 87.7800;

const lst::Geometry& builtin() {
  static const lst::Geometry geometry = lst::Geometry::builtin();
  return geometry;
}

/// Sensors 1 and 2 at x = 49.9 and 50.1, with strips along z.
lst::Geometry wall() {
  return lst::Geometry({{3, 1, {50, 0, 0}, {0, 1, 0}, {0, 0, 1}, 40, 40, 0.2F, {{{1, 0.01F, 5}, {2, 0.01F, 5}}}}});
}

truth::HitParticles hits_made_by(const std::vector<std::vector<std::int32_t>>& lists) {
  truth::HitParticles hits;
  for (const auto& list : lists) {
    hits.particles.insert(hits.particles.end(), list.begin(), list.end());
    hits.offsets.push_back(static_cast<std::int32_t>(hits.particles.size()));
  }
  return hits;
}

/// A Gaussian's sigma, whatever the tails.
double core_width(std::vector<double> values) {
  std::ranges::sort(values, {}, [](double value) { return std::abs(value); });
  return std::abs(values.at(values.size() * 683 / 1000));
}

TEST(LstSimulation, APositiveParticleTurnsClockwiseIntoTheNearerSensor) {
  const tracker::Helix helix({}, {130 / cm_per_gev, 0, 0}, 1, 3.8);
  const tracker::SensorGrid sensors(wall());
  const auto crossing = sensors.next_crossing(helix, 1000).value_or(tracker::SensorCrossing{});
  EXPECT_EQ(sensors[crossing.plane].cells.id, 1);
  EXPECT_NEAR(helix.position(crossing.path).x, 49.9, 1e-5);
  EXPECT_NEAR(helix.position(crossing.path).y, -9.9584, 1e-3);  // sqrt(130^2 - 49.9^2) - 130
  EXPECT_NEAR(helix.position(helix.path_to_radius(15).value_or(0)).transverse(), 15, 1e-9);
  EXPECT_FALSE(sensors.next_crossing(helix, 50));
  EXPECT_FALSE(sensors.next_crossing(tracker::Helix({}, {0.7, 0, 0}, 1, 3.8), 1000));  // Passes at y = -25.6.
}

TEST(LstSimulation, TheGridFindsWhatATrialOfEverySensorFinds) {
  const tracker::SensorGrid sensors(builtin());
  for (int track = 0; track < 100; ++track) {
    const Vector heading = Vector::from_pt_eta_phi(1, -2.2 + 0.044 * track, track).unit();
    double nearest = 1000;
    for (std::uint32_t plane = 0; plane < 2 * builtin().modules().size(); ++plane) {
      const tracker::SensorPlane& sensor = sensors[plane];
      const double path = dot(sensor.centre, sensor.normal) / dot(heading, sensor.normal);
      const Vector offset = path * heading - sensor.centre;
      if (path > 60 && std::abs(dot(offset, sensor.across)) < sensor.width / 2 &&
          std::abs(dot(offset, sensor.along)) < sensor.length / 2)
        nearest = std::min(nearest, path);
    }
    const auto crossing = sensors.next_crossing(tracker::Helix(60 * heading, heading, 0, 3.8), 1000);
    EXPECT_NEAR(crossing ? 60 + crossing->path : 1000, nearest, 1e-5) << track;
  }
}

TEST(LstSimulation, AdjacentStripsMergeIntoOneHit) {
  const tracker::SensorGrid sensors(wall());
  const auto at = [&](double y, double z, int particle) {
    return tracker::deposit_at(sensors, 0, {49.9, y, z}, {1, 0, 0}, particle);
  };
  truth::LabelledEvent result;
  tracker::read_out(sensors, {at(0.012, 1, 8), at(0.001, 4, 7), at(0.039, 1, tracker::no_truth), at(0.012, 6, 9)},
                    result);
  EXPECT_THAT(result.event.y, testing::Pointwise(testing::FloatEq(), {0.01F, 0.035F, 0.015F}));
  EXPECT_THAT(result.event.z, ElementsAre(2.5, 2.5, 7.5));
  EXPECT_THAT(result.truth.outer_hits.offsets, ElementsAre(0, 2, 2, 3));
  EXPECT_THAT(result.truth.outer_hits.particles, ElementsAre(7, 8, 9));
}

TEST(LstSimulation, AnEventDependsOnItsSeedAndNumberAlone) {
  const LstSimulation simulation(builtin(), {.workload = Workload::jets, .seed = 3});
  const lst::Event later = simulation.event(5).event;
  EXPECT_EQ(later.id.event, 6);
  EXPECT_NE(later.x, simulation.event(4).event.x);
  EXPECT_EQ(later.x, LstSimulation(builtin(), {.workload = Workload::jets, .seed = 3, .events = 1}).event(5).event.x);
  EXPECT_NE(later.x, LstSimulation(builtin(), {.workload = Workload::jets, .seed = 4}).event(5).event.x);
}

TEST(LstSimulation, WithoutMaterialHitsLieOnTheTrueCircle) {
  const LstSimulation simulation(wall(), {.workload = Workload::displaced, .material = 0, .background = 0});
  int checked = 0;
  for (std::size_t number = 0; number < 200; ++number) {
    const auto [event, truth] = simulation.event(number);
    for (std::size_t hit = 0; hit < event.x.size(); ++hit, ++checked) {
      const truth::Particle& muon = truth.particles.at(truth.outer_hits[hit].front());
      const double radius = muon.pt * cm_per_gev;
      const Vector centre = Vector::from(muon.vertex) +
                            Vector::from_pt_eta_phi(radius, 0, muon.phi - muon.charge * tracker::full_turn / 4);
      EXPECT_NEAR((Vector{event.x[hit], event.y[hit]} - centre).transverse(), radius, 0.006);
    }
  }
  EXPECT_GT(checked, 50);
}

TEST(LstSimulation, SeedsAreConsistentAndTheirErrorsHonest) {
  const LstSimulation simulation(builtin(), {});
  std::vector<double> pt_pulls;
  std::vector<double> eta_pulls;
  for (std::size_t number = 0; number < 100; ++number) {
    const auto [event, truth] = simulation.event(number);
    for (const lst::Seed& seed : event.seeds) {
      const Vector momentum = Vector::from(seed.momentum);
      const double pt = momentum.transverse();
      const Vector last = Vector::from(seed.last_position);
      const tracker::Helix helix({-seed.dxy * momentum.y / pt, seed.dxy * momentum.x / pt, seed.dz}, momentum,
                                 seed.charge, 3.8);
      const double path = helix.path_to_radius(last.transverse()).value_or(0);
      ASSERT_LT((helix.position(path) - last).norm(), 1e-3);
      ASSERT_LT((helix.direction(path) - Vector::from(seed.last_momentum).unit()).norm(), 1e-5);
      ASSERT_EQ(seed.hit_count, seed.iteration == 22 ? 3 : 4);
      for (const truth::Match& match : truth::matches_of(truth, {}, &seed)) {
        const truth::Particle& muon = truth.particles[match.particle];
        pt_pulls.push_back((seed.charge / pt - muon.charge / double{muon.pt}) * pt * pt / seed.pt_error);
        eta_pulls.push_back((momentum.eta() - muon.eta) / seed.eta_error);
      }
    }
  }
  EXPECT_NEAR(core_width(pt_pulls), 1, 0.12);
  EXPECT_NEAR(core_width(eta_pulls), 1, 0.12);
}

TEST(LstSimulation, PileUpIsAsBusyAsInCms) {
  const auto [event, truth] = LstSimulation(builtin(), {.workload = workload_named("ttbar")}).event(0);
  EXPECT_NEAR(static_cast<double>(event.x.size()), 200'000, 50'000);
  EXPECT_NEAR(static_cast<double>(event.seeds.size()), 33'000, 10'000);
  ASSERT_EQ(truth.outer_hits.size(), event.x.size());
  std::map<std::size_t, double> share_with_particles;
  for (std::size_t hit = 0; hit < event.x.size(); ++hit)
    share_with_particles[truth.outer_hits[hit].size()] += 1.0 / static_cast<double>(event.x.size());
  EXPECT_NEAR(share_with_particles[0], 0.33, 0.08);
  EXPECT_GT(share_with_particles[2], 0.002);
  std::set<std::pair<std::uint32_t, bool>> kinds;
  for (const lst::Seed& seed : event.seeds) kinds.emplace(seed.iteration, truth::matches_of(truth, {}, &seed).empty());
  EXPECT_EQ(kinds.size(), 6) << "three iterations, each with true and fake seeds";
}

TEST(LstSimulation, RefusesBadSettings) {
  EXPECT_THAT([] { workload_named("muon"); }, refuses_with("no workload 'muon'"));
  EXPECT_THAT([] { return LstSimulation(wall(), {.field = 0}); }, refuses_with("setting field"));
}

TEST(LstScore, AMatchNeedsMoreThanThreeQuartersOfTheDistinctHits) {
  const truth::LstTruth truth{.outer_hits = hits_made_by({{5, 2, 2}, {2, 5}, {5, 2}, {2, 5}, {5}, {}}),
                              .pixel_hits = hits_made_by({{2}})};
  const auto match = [&](const std::vector<std::int32_t>& hits, const lst::Seed* seed = nullptr) {
    return truth::matches_of(truth, hits, seed);
  };
  EXPECT_THAT(match({0, 1, 2, 5, 2, 2}), IsEmpty());
  EXPECT_THAT(match({5, 0, 1, 2, 3}), ElementsAre(truth::Match{2, 4}, truth::Match{5, 4}));
  EXPECT_THAT(match({0, 1, 2, 3, 4}), ElementsAre(truth::Match{5, 5}, truth::Match{2, 4}));
  const lst::Seed seed{.hit_count = 2, .hits = {{{0, false}, {1, true}}}};
  EXPECT_THAT(match({0, 1, 2}, &seed), ElementsAre(truth::Match{2, 4}));
  EXPECT_THAT(match({}), IsEmpty());
  EXPECT_THAT(match({-1, 6}), IsEmpty());
}

TEST(LstScore, CountsFakesDuplicatesAndInvalidCandidates) {
  truth::LabelledEvent event;
  event.truth.particles = {{.pt = 2, .charge = 1},
                           {.pt = 60, .charge = -1},
                           {.pt = 2, .eta = 3, .charge = 1},
                           {.pt = 2, .charge = 1, .collision = 7},
                           {.pt = 2, .charge = 1, .vertex = {3, 4, 0}},
                           {.pt = 0.9F, .charge = 1}};
  event.event.sensor = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10};
  event.truth.outer_hits = hits_made_by({{0}, {0}, {0}, {0}, {0}, {0}, {0}, {0}, {0}, {}, {0}});
  event.truth.pixel_hits = hits_made_by({{1}, {1}, {1}, {1}});
  const lst::Seed seed{.iteration = 4, .hit_count = 4, .hits = {{{0}, {1}, {2}, {3}}}};
  event.event.seeds = {seed, seed, seed};
  event.event.seeds[1].iteration = 23;
  event.event.seeds[2].hit_count = 3;
  const std::vector<truth::ScoredCandidate> candidates{
      {"T5", -1, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, 2.5, 0.2, 6.2},
      {"T4", -1, {0, 1, 2, 3, 4, 5, 6, 7}, 0.5, 0, 0},  // A duplicate, below the cut.
      {"pLS", 0, {}, 10, 0, 0},                         // True, with a wrong pT.
      {"pT3", 0, {0, 1, 2, 3, 4, 5}, 2, 3, 0},          // A forward fake. The rest are invalid.
      {"T5", -1, {0, 1, 2, 3, 4, 5, 6, 7, 9, 10}, 0.1, 5, 0},
      {"T4", 0, {0, 1, 2, 3, 4, 5, 6, 7}, 2, 0, 0},
      {"T4", -1, {0, 1, 2, 3, 4, 5, 6, 7, 11}, 2, 0, 0},
      {"pLS", 1, {}, 60, 0, 0},
      {"pLS", 2, {}, 60, 0, 0},
      {"pLS", 0, {}, NAN, 0, 0},
  };
  truth::LstScore score;
  score.add(event, candidates);
  score.add({}, {});
  std::map<std::string, std::pair<double, int>> figures;
  for (const auto& [name, value, count] : score.figures()) figures[name] = {value, static_cast<int>(count)};
  const decltype(figures) expected{
      {"efficiency", {2.0 / 3, 3}},
      {"efficiency_central", {1, 2}},
      {"efficiency_central_with_outer_hits", {0.5, 2}},
      {"efficiency_central_pt_above_50", {1, 1}},
      {"efficiency_central_all_collisions", {2.0 / 3, 3}},
      {"efficiency_radius_0_2.5", {1, 2}},
      {"efficiency_radius_5_10", {0, 1}},
      {"fake_rate", {7.0 / 9, 9}},
      {"fake_rate_central", {0.75, 8}},
      {"fake_rate_no_cuts", {0.7, 10}},
      {"fake_rate_pLS", {0.75, 4}},
      {"duplicate_rate", {1.0 / 9, 9}},
      {"duplicate_rate_no_cuts", {0.2, 10}},
      {"invalid_rate", {0.6, 10}},
      {"hits_per_matched_track", {7, 2}},
      {"true_hits_per_matched_track", {6.5, 2}},
      {"matched_with_close_kinematics", {0.5, 2}},
      {"candidates_per_event", {5, 2}},
  };
  EXPECT_THAT(figures, testing::IsSupersetOf(expected));
  EXPECT_TRUE(std::isnan(figures.at("fake_rate_pT5").first));
  EXPECT_EQ(figures.size(), 27);
}

}  // namespace
}  // namespace driftline::sim
