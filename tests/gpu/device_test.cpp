// What needs two GPUs or a caller's stream is checked by validation/ptx.
#include "gpu/device.hpp"

#include <set>

#include "gpu/warp.hpp"
#include "support.hpp"

namespace driftline::gpu {
namespace {

TEST(GpuDevice, JobsOnTheProcessorTakeBothWidthsOfAWarp) {
  const Device device({.backend = Backend::cuda_on_host}, 1);
  std::set<int> widths;
  for (int job = 0; job < 3; ++job) {
    device.run([&](Queue& queue) {
      const int width = queue.warp_width();
      device.run([](Queue& /*inner*/) {});
      device.run([](Queue& /*inner*/) {});
      EXPECT_EQ(Warp::width(), width);
      widths.insert(width);
    });
    device.run([&](Queue& queue) { widths.insert(queue.warp_width()); });
  }
  EXPECT_THAT(widths, testing::ElementsAre(32, 64));
}

TEST(GpuDevice, SeparateArraysHoldTheirExactSizesUntilTheJobEnds) {
  const auto driver = host_driver();
  Budget budget{*driver, 1000, [] {}, true};
  Queue queue(budget);
  const Queue::Mark start = queue.mark();
  const auto first = queue.allocate<std::uint16_t>(3);
  queue.rewind(start);
  EXPECT_NE(queue.allocate<std::uint16_t>(50).data(), first.data());
  EXPECT_EQ(budget.held, 106);
  EXPECT_THROW(queue.allocate<std::byte>(895), DeviceMemoryError);
  queue.reset();
  EXPECT_EQ(budget.held, 0);
}

}  // namespace
}  // namespace driftline::gpu
