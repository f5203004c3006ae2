#include <gtest/gtest.h>

#include "sim/random.hpp"
#include "tracking/fit/track_fit.hpp"
#include "tracking/follow/kink.hpp"
#include "tracking/textbook_filter.hpp"

namespace driftline::tracking {
namespace {

using textbook::Point;
using State = TrackState<float>;

Point exact(const Vector3<float>& v) { return {v.x, v.y, v.z}; }
Vector3<float> rounded(const Point& v) {
  return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z())};
}

/// Falls by `fall` at |z| = 2.7 m, and is free of divergence and curl.
textbook::FieldAt solenoid(double central, double fall) {
  return [=](const Point& at) {
    const double a = fall / (270.0 * 270.0);
    return Point(central * a * at.z() * at.x(), central * a * at.z() * at.y(),
                 central * (1 - a * (at.z() * at.z() - at.head<2>().squaredNorm() / 2)));
  };
}

Field<float> field_at(const Point& position, const textbook::FieldAt& field) {
  const Point b = gev_per_tesla_cm * field(position);
  return {static_cast<float>(b.head<2>().dot(position.head<2>()) / position.head<2>().squaredNorm()),
          static_cast<float>(b.z())};
}

textbook::Particle particle_of(const State& state) {
  return {exact(state.position), exact(state.direction).normalized(), state.charge_over_p()};
}

textbook::Matrix covariance_of(const State& state) {
  return textbook::Matrix::NullaryExpr(
      [&](Eigen::Index i, Eigen::Index j) { return state.covariance(static_cast<int>(i), static_cast<int>(j)); });
}

/// At a radius of 25 cm, above 0.8 GeV, with errors of the usual size and every correlation.
State random_state(sim::Random& random, const textbook::FieldAt& field) {
  const double phi = random.uniform(-3, 3);
  const double heading = phi + random.uniform(-0.2, 0.2);
  const double cot = std::sinh(random.uniform(-2.3, 2.3));
  const Point position(25 * std::cos(phi), 25 * std::sin(phi), 25 * cot);
  State state({rounded(position), rounded({std::cos(heading), std::sin(heading), cot}),
               static_cast<float>(random.uniform(-0.014, 0.014))},
              field_at(position, field).axial);
  const textbook::Matrix root = textbook::Parameters(0.02, 0.001, 0.003, 0.05, 0.002).asDiagonal() *
                                textbook::Matrix::NullaryExpr([&] { return random.normal(); }).eval();
  const textbook::Matrix covariance = root * root.transpose();
  for (int i = 0; i < 5; ++i) {
    for (int j = 0; j <= i; ++j) state.covariance(i, j) = static_cast<float>(covariance(i, j));
  }
  return state;
}

/// Both tolerances are in units of the errors.
void expect_alike(const State& state, const textbook::Filter& filter, double of_parameters, double of_covariance) {
  const textbook::Parameters per_error = filter.covariance.diagonal().cwiseSqrt().cwiseInverse();
  EXPECT_LT(
      filter.particle.parameters_of(particle_of(state), filter.field).cwiseProduct(per_error).cwiseAbs().maxCoeff(),
      of_parameters);
  EXPECT_LT((per_error.asDiagonal() * (covariance_of(state) - filter.covariance) * per_error.asDiagonal())
                .cwiseAbs()
                .maxCoeff(),
            of_covariance);
}

/// Both take a step through empty space to a tilted plane.
void expect_the_same_step(double central, double fall, double of_parameters, double of_covariance) {
  sim::Random random{16};
  const textbook::FieldAt field = solenoid(central, fall);
  for (int round = 0; round < 40; ++round) {
    SCOPED_TRACE(round);
    State state = random_state(random, field);
    textbook::Filter filter{particle_of(state), covariance_of(state), field};
    const textbook::Particle near =
        filter.particle.after(random.uniform(round % 2 == 0 ? 5 : -15, round % 2 == 0 ? 50 : -5), field);
    const Point normal =
        (near.direction + 0.2 * Point(random.normal(), random.normal(), random.normal()).normalized()).normalized();
    cross_gap(state, field_at(filter.particle.position, field), rounded(near.position), field_at(near.position, field),
              0.0F, {}, {.field_varies = fall != 0}, ToPlane<float>{rounded(near.position), rounded(normal)});
    filter.propagate_to(near.position, normal);
    expect_alike(state, filter, of_parameters, of_covariance);
  }
}

TEST(Filter, PropagatesAsTheTextbookInAUniformFieldOfEitherSign) {
  expect_the_same_step(3.8, 0, 0.01, 0.001);
  expect_the_same_step(-2, 0, 0.01, 0.001);
}

// The Jacobian leaves out the field's gradient, and so errors may be off by a few percent.
TEST(Filter, PropagatesAsTheTextbookInAFieldThatFalls) { expect_the_same_step(3.8, 0.13, 0.05, 0.05); }

TEST(Filter, UpdatesAsTheTextbookInASensorOfAnyTilt) {
  sim::Random random{17};
  const textbook::FieldAt field = solenoid(3.8, 0);
  for (int round = 0; round < 40; ++round) {
    SCOPED_TRACE(round);
    State state = random_state(random, field);
    textbook::Filter filter{particle_of(state), covariance_of(state), field};
    const Point& direction = filter.particle.direction;
    const Point normal =
        (direction + 0.6 * Point(random.normal(), random.normal(), random.normal()).normalized()).normalized();
    const Point across = (filter.particle.left() - filter.particle.left().dot(normal) * normal).normalized();
    const Point along = normal.cross(across);
    const Point hit = filter.particle.position + 0.03 * random.normal() * across + 0.1 * random.normal() * along;
    const Measurement<float> measured{
        rounded(hit),   rounded(across),
        rounded(along), static_cast<float>(direction.dot(across) / direction.dot(normal) + 0.02 * random.normal()),
        1e-5F,          2e-3F,
        4e-4F};
    const Incidence<float> incidence = incidence_of(state, measured.across, measured.along, rounded(normal));
    const HitInnovations<float> found = update_position(state, measured, incidence);
    const double chi2 = found.across.chi2 + found.along.chi2 + update_slope(state, measured, incidence);
    state.apply_correction();
    EXPECT_NEAR(chi2, filter.update(hit, across, along, measured.slope, {1e-5, 2e-3, 4e-4}), 0.01 * (1 + chi2));
    expect_alike(state, filter, 0.02, 0.02);
  }
}

TEST(Kinks, AreFoundWhereTwoHelicesCrossOrTouch) {
  const Helix<float> inner{{15, 0, 10}, {1, 0, 0.7F}, 0.005F};
  const Helix<float> there = inner.after(12);
  const Helix<float> scattered{there.position,
                               {there.direction.x * 0.995F - there.direction.y * 0.09987F,
                                there.direction.y * 0.995F + there.direction.x * 0.09987F, 0.75F},
                               0.005F};
  const Kink crossing = kink_between(inner, scattered.after(9));
  ASSERT_TRUE(crossing.exists);
  EXPECT_NEAR(crossing.path_before, 12, 0.05);
  EXPECT_NEAR(crossing.separation.turn, 0.1, 0.002);
  EXPECT_LT(squared_miss_of(crossing.separation), 1e-5);

  const Kink touching = kink_between(inner, Helix<float>{there.position, there.direction, 0.012F}.after(9));
  ASSERT_TRUE(touching.exists);
  EXPECT_NEAR(touching.path_before, 12, 1.5);
  EXPECT_LT(squared_miss_of(touching.separation), 1e-4);

  Helix<float> apart = scattered.after(9);
  apart.position.z += 4;
  EXPECT_FALSE(kink_between(inner, apart).exists);
}

}  // namespace
}  // namespace driftline::tracking
