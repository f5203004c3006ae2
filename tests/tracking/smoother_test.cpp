#include "tracking/fit/smoother.hpp"

#include <gtest/gtest.h>

#include <Eigen/Dense>

#include "sim/random.hpp"

namespace driftline::tracking {
namespace {

TEST(Smoother, GivesTheWeightedMeanOfTwoStates) {
  using Matrix = Eigen::Matrix<double, 5, 5>;
  using Vector = Eigen::Matrix<double, 5, 1>;
  const Vector scales(0.01, 0.001, 0.003, 0.03, 0.002);
  sim::Random random({1});
  for (int trial = 0; trial < 200; ++trial) {
    const auto state_at = [&](const Vector& shift, Matrix& covariance) {
      const Eigen::Matrix<float, 5, 1> x = shift.cast<float>();
      TrackState<float> state({{20, x[0], 7 + x[3]}, {std::cos(x[1]), std::sin(x[1]), 0.5F + x[4]}, 0}, 0.006F);
      state.add_to_qop(1 + x[2]);
      const Matrix root = scales.asDiagonal() * Matrix::NullaryExpr([&] { return random.normal(); }).eval();
      covariance = root * root.transpose() + Matrix(0.05 * scales.cwiseAbs2().asDiagonal());
      for (int i = 0; i < 5; ++i) {
        for (int j = 0; j <= i; ++j) state.covariance(i, j) = static_cast<float>(covariance(i, j));
      }
      return state;
    };
    Matrix own;
    Matrix other;
    const Vector shift = scales.cwiseProduct(Vector::NullaryExpr([&] { return random.normal(); }));
    TrackState<float> track = state_at(Vector::Zero(), own);
    const float chi2 = combine(track, state_at(shift, other));

    const Matrix weight = (own + other).inverse();
    const Vector mean = own * weight * shift;
    const Matrix covariance = own - own * weight * own;
    EXPECT_NEAR(chi2, shift.dot(weight * shift), 0.01);
    const Vector found(track.position.y, track.direction.y, track.charge_over_p() - 1, track.position.z - 7,
                       track.direction.z - 0.5);
    for (int i = 0; i < 5; ++i) {
      EXPECT_NEAR(found[i], mean[i], 0.002 * scales[i]);
      for (int j = 0; j <= i; ++j) EXPECT_NEAR(track.covariance(i, j), covariance(i, j), 0.002 * scales[i] * scales[j]);
    }
  }
}

}  // namespace
}  // namespace driftline::tracking
