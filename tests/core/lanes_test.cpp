#include <gtest/gtest.h>

#include <array>

#include "core/scalar_lane.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/lanes_test.cpp"
#include <hwy/foreach_target.h>

#include "core/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::HWY_NAMESPACE {
namespace {

/// Over every 14-bit charge and every number of parts.
int wrong_divisions() {
  int wrong = 0;
  std::array<std::int16_t, Shorts::count> scaled{};
  std::array<std::int16_t, Shorts::count> divided{};
  for (int parts = 0; parts <= 255; ++parts) {
    for (int first = 0; first < 1 << 14; first += Shorts::count) {
      times_255ths(Shorts::counting_from(first), parts).store(scaled.data());
      divide_among(Shorts::counting_from(first), parts % 9).store(divided.data());
      for (int lane = 0; lane < std::ssize(scaled); ++lane) {
        if (scaled[lane] != driftline::times_255ths(first + lane, parts)) ++wrong;
        if (divided[lane] != driftline::divide_among(first + lane, parts % 9)) ++wrong;
      }
    }
  }
  return wrong;
}

}  // namespace
}  // namespace driftline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TEST(Lanes, DivisionsByMultiplicationAreExact) {
#define DRIFTLINE_CHECK_TARGET(TARGET, NAMESPACE)                                     \
  if ((hwy::SupportedTargets() & (TARGET)) != 0) {                                    \
    EXPECT_EQ(driftline::NAMESPACE::wrong_divisions(), 0) << hwy::TargetName(TARGET); \
  }
  HWY_VISIT_TARGETS(DRIFTLINE_CHECK_TARGET)
}
#endif
