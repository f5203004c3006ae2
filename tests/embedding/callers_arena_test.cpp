#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <thread>

#include "core/executor.hpp"
#include "driftline/sim/tpc/simulation.hpp"
#include "driftline/tpc/cluster_finder.hpp"
#include "lst/fixtures.hpp"
#include "silicon/fixtures.hpp"

namespace driftline {
namespace {

/// Calls an engine, and tells whether it gave the usual result. The engine's threads report their progress.
using EngineCall = std::function<bool(const Progress&)>;

EngineCall tpc_call(const Execution& execution) {
  const auto geometry = tpc::Geometry::rectangular(8, 60);
  const auto digits =
      sim::simulate_tpc(geometry, {.occupancy = 0.2F, .time_bins = 300, .sectors = {0, 1, 2}}, 1).digits;
  const tpc::ClusterFinder finder(geometry, {}, {}, execution);
  return [=, expected = finder.find(digits.view())](const Progress& progress) {
    return expected.summary.clusters > 0 && finder.find(digits.view(), {.progress = progress}).rows == expected.rows;
  };
}

template <class Finder, class Event, class Found>
EngineCall tracking_call(const Finder& finder, const Event& event, Found found) {
  return [=, expected = finder.find(event.view()).*found](const Progress& progress) {
    const auto results = finder.find_each(std::vector(3, event.view()), {.progress = progress});
    return !expected.empty() && std::ranges::all_of(results, [&](const auto& own) { return own.*found == expected; });
  };
}

const std::vector<EngineCall>& engine_calls() {
  static const std::vector<EngineCall> calls = [] {
    std::vector<EngineCall> made;
    const lst::Event muons = sim::LstSimulation(lst::builtin(), {}).event(0).event;
    for (const Execution& execution : {Execution{}, {.threads = 2}, gpu_forms().back()}) {
      made.push_back(tpc_call(execution));
      made.push_back(tracking_call(lst::TrackFinder(lst::builtin(), {}, lst::Networks::shipped(), execution), muons,
                                   &lst::Result::candidates));
    }
    made.push_back(tracking_call(silicon::TrackFinder(silicon::toy_detector()), silicon::toy_event({.pileup = 0}).hits,
                                 &silicon::Result::tracks));
    return made;
  }();
  return calls;
}

/// An arena that is known by its width: no other is wider than the machine.
class CallersArena : public testing::Test {
 protected:
  int width = tbb::info::default_concurrency() + 3;
  tbb::global_control workers{tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(width)};
  tbb::task_arena arena{width};
};

TEST_F(CallersArena, HoldsAllTheWorkOfEveryEngine) {
  for (const EngineCall& call : engine_calls()) {
    std::vector<int> widths;
    EXPECT_TRUE(arena.execute(
        [&] { return call([&](double) { widths.push_back(tbb::this_task_arena::max_concurrency()); }); }));
    EXPECT_THAT(widths, testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(width)));
  }
}

TEST_F(CallersArena, OfOneThreadGetsNoOthers) {
  for (const EngineCall& call : engine_calls()) {
    tbb::task_arena(1).execute([&] {
      EXPECT_TRUE(
          call([caller = std::this_thread::get_id()](double) { EXPECT_EQ(std::this_thread::get_id(), caller); }));
    });
  }
}

TEST_F(CallersArena, TasksShareAFinderAndNoneStartsWithinAnother) {
  const std::vector<EngineCall>& calls = engine_calls();
  arena.execute([&] {
    const auto task = [&](std::size_t index) {
      thread_local bool is_in_call = false;
      EXPECT_FALSE(std::exchange(is_in_call, true));
      EXPECT_TRUE(calls[index / 3]({}));
      is_in_call = false;
    };
    tbb::parallel_for(std::size_t{0}, 3 * calls.size(), task, tbb::simple_partitioner{});
  });
}

TEST_F(CallersArena, CancellingItsTasksCutsNoResultShort) {
  for (const EngineCall& call : engine_calls()) {
    bool is_whole = false;
    arena.execute([&] {
      tbb::task_group group;
      group.run_and_wait([&] {
        group.cancel();
        is_whole = call({});
      });
    });
    EXPECT_TRUE(is_whole);
  }
}

TEST_F(CallersArena, LendsNoMoreThreadsThanWereAskedFor) {
  const Executor executor(2);
  std::atomic<int> busy = 0;
  std::atomic<int> done = 0;
  const auto step = [&](std::size_t) {
    EXPECT_LE(++busy, 2);
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    --busy;
    ++done;
  };
  arena.execute([&] { executor.for_each(10, [&](std::size_t) { executor.for_each(20, step); }); });
  EXPECT_EQ(done, 200);
}

TEST_F(CallersArena, LendsThemAgainAfterAFailure) {
  const Executor executor(2);
  if (executor.threads() < 2) GTEST_SKIP() << "there is one core";
  arena.execute([&] {
    EXPECT_THAT([&] { executor.for_each(50, [](std::size_t) { throw InputError("a fault"); }); },
                refuses_with("a fault"));
    // Each step waits for the other, and gives up only if that will never come.
    std::atomic<int> begun = 0;
    const auto patience = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    executor.for_each(2, [&](std::size_t) {
      for (++begun; begun < 2 && std::chrono::steady_clock::now() < patience;) std::this_thread::yield();
      EXPECT_EQ(begun, 2);
    });
  });
}

}  // namespace
}  // namespace driftline
