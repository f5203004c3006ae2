// A shortcut may change the time, and never a result.
#include "lst/detector/connections.hpp"
#include "lst/rules/preselection.hpp"
#include "lst/rules/seed_match.hpp"
#include "lst/same_objects.hpp"
#include "lst/setup.hpp"
#include "sim/random.hpp"

namespace driftline::lst {
namespace {

Cuts random_cuts(sim::Random& random) {
  const auto between = [&](double low, double high) { return static_cast<float>(random.uniform(low, high)); };
  const auto or_none = [&](double high) { return random.chance(0.1) ? 0 : between(0, high); };
  const float max_curvature = between(0.002, 0.04);
  return {.max_curvature = max_curvature,
          .luminous_length = or_none(60),
          .max_impact = or_none(5),
          .pointing_sigmas = or_none(5),
          .segment_sigmas = between(0.1, 6),
          .scattering = 1.4F,
          .layer_material = or_none(0.1)};
}

/// In a module of any orientation, of a track that goes roughly along `direction`.
Measurement<float> random_measurement(sim::Random& random, const Vector3<float>& position,
                                      const Vector3<float>& direction) {
  const auto normal_value = [&](double sigma) { return static_cast<float>(sigma * random.normal()); };
  const auto unit = [](const Vector3<float>& vector) {
    const float length = std::sqrt(dot(vector, vector));
    return Vector3<float>{vector.x / length, vector.y / length, vector.z / length};
  };
  const double twist = random.chance(0.5) ? 0 : 1;
  const Vector3<float> across =
      unit({-position.y + normal_value(20 * twist), position.x + normal_value(20 * twist), normal_value(20 * twist)});
  const Vector3<float> along = unit(cross(across, {normal_value(1), normal_value(1), normal_value(1)}));
  const float slope_error = std::abs(normal_value(0.03)) + 1e-3F;
  return {position,
          across,
          along,
          dot(direction, across) / dot(direction, cross(across, along)) + normal_value(0.2),
          1e-5F,
          squared(random.chance(0.5) ? 0.05F : 1.7F),
          squared(slope_error)};
}

TEST(Shortcuts, ThePreselectionAcceptsAllThatLink) {
  sim::Random random{14};
  int links = 0;
  int others = 0;
  int others_refused = 0;
  for (int round = 0; round < 200'000; ++round) {
    const Cuts cuts = random_cuts(random);
    const auto at = [&](double radius, double phi, double z) {
      return sim::tracker::Vector{radius * std::cos(phi), radius * std::sin(phi), z}.rounded();
    };
    const double radius = random.uniform(5, 110);
    const double next_radius = radius + random.uniform(0.5, 60);
    const double phi = random.uniform(-3, 3);
    const double cot = 2 * random.normal();
    const Vector3<float> from = at(radius, phi, cot * radius + 20 * random.normal());
    const Vector3<float> to = at(next_radius, phi + 0.2 * random.normal(), from.z + cot * (next_radius - radius));
    const Measurement<float> inner = random_measurement(random, from, to - from);
    const Measurement<float> outer = random_measurement(random, to, to - from);
    const bool passes = may_link(preselection_of(inner, cuts), preselection_of(outer, cuts), cuts);
    if (link(inner, outer, cuts).verdict.accepted) {
      ++links;
      ASSERT_TRUE(passes) << "round " << round;
    } else {
      ++others;
      others_refused += passes ? 0 : 1;
    }
  }
  EXPECT_GT(links, 10'000);
  EXPECT_GT(others_refused, others / 2);
}

TEST(Shortcuts, ASeedWithLargeErrorsIsMatchedFarFromTheBeamLine) {
  const Fit<float> seed{.d0 = 0.1F, .curvature_variance = 1, .cot_variance = 1, .d0_variance = 0.01F, .z0_variance = 1};
  const Fit<float> chain{.d0 = 0.49F, .d0_variance = 1e-6F};
  ASSERT_TRUE(same_helix(chain, seed, 4));
  EXPECT_LE(chain.d0, impact_reach_of(seed, 4) + 4 * std::sqrt(chain.d0_variance));
}

TEST(Shortcuts, RingsHideNoConnection) {
  const Executor executor(1);
  const lst::Setup setup(builtin(), {}, {}, executor);
  const DetectorView& detector = setup.detector;
  for (const Cuts& cuts : {detector.cuts, detector.displaced_cuts}) {
    const Connector connector(builtin(), detector.layers.all(), cuts);
    for (ModuleId inner{0}; inner < detector.frames.rows.end(); inner = inner + 211) {
      std::vector<ModuleId> all;
      for (const ModuleId outer : detector.frames.rows) {
        if (connector.connects(inner, outer)) all.push_back(outer);
      }
      ASSERT_TRUE(connector.successors_of(inner) == all) << "module " << inner.value;
    }
  }
}

}  // namespace
}  // namespace driftline::lst
