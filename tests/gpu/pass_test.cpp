// The tests are not compiled for a GPU, so these kernels run on the processor.
#include "gpu/arbitration.hpp"
#include "gpu/collect.hpp"
#include "gpu/device.hpp"
#include "support.hpp"

namespace driftline::gpu {
namespace {

TEST(GpuPass, WaitsOnlyAtItsEndUnlessAListOutgrowsItsForecast) {
  const Device device({.backend = Backend::cuda_on_host}, 1);
  Forecast forecast;
  const auto waits_for = [&](int sources, Outcome expected) {
    std::size_t waits = 0;
    device.run([&](Queue& queue) {
      const std::size_t before = queue.waits();
      Pass pass(queue, forecast);
      const auto list = collect<int>(pass, {sources}, [](int source, Sink<int>& sink) {
        for (int copy = 0; copy < source % 3; ++copy) sink.add(source);
      });
      EXPECT_EQ(pass.finish(), expected);
      waits = queue.waits() - before;
      if (expected != Outcome::complete) return;
      const auto items = queue.fetch(list.items);
      const auto count = queue.fetch(Span<const std::uint32_t>(list.count.exact, 1)).front();
      EXPECT_THAT(std::vector(items.begin(), items.begin() + count),
                  testing::AllOf(testing::SizeIs(sources), testing::Contains(5).Times(2)));
    });
    return waits;
  };
  EXPECT_EQ(waits_for(3000, Outcome::complete), 2);
  EXPECT_EQ(waits_for(3300, Outcome::complete), 1);
  EXPECT_EQ(waits_for(9000, Outcome::outgrown), 1);
  EXPECT_EQ(waits_for(9000, Outcome::complete), 2);
}

TEST(GpuPass, ARecordingRunsOnlyWhenLaunchedAndKeepsItsMemory) {
  struct Doubling {
    Span<int> value;
    std::unique_ptr<Graph> graph;
  };
  const Device device({.backend = Backend::cuda_on_host}, 1);
  device.run([](Queue& queue) {
    const Span<int> value = queue.upload(std::array{3});
    queue.keep(Doubling{value, queue.record([&] { for_each(queue, 1, [=](int index) { value[index] *= 2; }); })});
    EXPECT_EQ(queue.fetch(value).front(), 3);
  });
  for (const int expected : {6, 12}) {
    device.run([&](Queue& queue) {
      queue.zeros<int>(100'000);
      queue.kept<Doubling>()->graph->launch();
      EXPECT_EQ(queue.fetch(queue.kept<Doubling>()->value).front(), expected);
    });
  }
}

TEST(GpuPass, AForecastIsServedByRoomThatSufficesAndIsNotFarTooLarge) {
  const auto of = [](std::uint32_t first, std::uint32_t second) {
    Forecast forecast;
    forecast.learn(std::array{first, second});
    return forecast;
  };
  EXPECT_TRUE(of(12'000, 100).is_served_by(of(10'000, 10)));
  EXPECT_FALSE(of(10'000, 1000).is_served_by(of(10'000, 10)));
  EXPECT_FALSE(of(3000, 10).is_served_by(of(10'000, 10)));
}

TEST(GpuPass, ArbitrationFollowsAChainOfRivalsToItsEnd) {
  Device({.backend = Backend::cuda_on_host}, 1).run([](Queue& queue) {
    Forecast forecast;
    Pass pass(queue, forecast);
    // Each rank gives way to the one before, and ranks are scattered so that no order of turns settles many.
    constexpr int count = 101;
    const auto item_of = [](int rank) { return rank * 51 % count; };
    const auto standings = queue.zeros<Standing>(count);
    arbitrate(pass, {count}, standings, [&](int item) {
      const Standing rival = item == 0 ? Standing::rejected : standings[item_of(2 * item % count - 1)];
      if (rival == Standing::open) return rival;
      return rival == Standing::accepted ? Standing::rejected : Standing::accepted;
    });
    const auto settled = queue.fetch(standings);
    for (int rank = 0; rank < count; ++rank)
      EXPECT_EQ(settled[item_of(rank)], rank % 2 == 0 ? Standing::accepted : Standing::rejected);
  });
}

}  // namespace
}  // namespace driftline::gpu
