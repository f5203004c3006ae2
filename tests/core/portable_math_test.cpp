#include "core/portable_math.hpp"

#include <gtest/gtest.h>

namespace driftline {
namespace {

TEST(PortableMath, AnglesMatchTheLibrarysAllRoundTheCircle) {
  for (int step = -999; step <= 1000; ++step) {
    const auto x = static_cast<float>(7 * std::cos(step * 0.00314159));
    const auto y = static_cast<float>(7 * std::sin(step * 0.00314159));
    EXPECT_NEAR(angle_of(x, y), std::atan2(double{y}, double{x}), 5e-7) << step;
  }
  EXPECT_EQ(angle_of(0.0F, 0.0F), 0);
  EXPECT_EQ(angle_of(-1.0F, 0.0F), pi);
  EXPECT_NEAR(angle_between(3.1F, -3.1F), 0.0831853, 1e-6);
}

TEST(PortableMath, LogarithmsMatchTheLibrarysOverManyDecades) {
  for (int step = -300; step <= 300; ++step) {
    const auto value = static_cast<float>(std::pow(1.07, step));
    EXPECT_NEAR(logarithm(value), std::log(double{value}), 3e-6) << value;
    EXPECT_NEAR(rough_log2(value), std::log2(double{value}), 0.09) << value;
    EXPECT_NEAR(eta_of(-value), -std::asinh(double{value}), 3e-6) << value;
  }
}

}  // namespace
}  // namespace driftline
