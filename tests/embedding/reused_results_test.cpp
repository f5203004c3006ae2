#include <array>

#include "lst/same_objects.hpp"
#include "silicon/fixtures.hpp"

namespace driftline {
namespace {

/// A large one, a small one and another large one.
std::vector<lst::Event> lst_events_of_three_sizes() {
  const sim::LstSimulation busy(lst::builtin(), {.workload = sim::Workload::collisions, .pileup = 1});
  return {busy.event(0).event, sim::LstSimulation(lst::builtin(), {}).event(0).event, busy.event(1).event};
}

std::vector<silicon::Event> silicon_events_of_two_sizes() {
  return {silicon::toy_event({.pileup = 1}).hits, silicon::toy_event({.seed = 2, .pileup = 0}).hits};
}

TEST(ReusedResults, LstLeavesNothingOfTheEventBefore) {
  const std::vector<lst::Event> events = lst_events_of_three_sizes();
  const lst::TrackFinder& usual = lst::default_finder();
  for (const Execution& execution : {Execution{}, {.backend = Backend::reference}, gpu_forms().back()}) {
    const lst::TrackFinder finder(lst::builtin(), {}, lst::Networks::shipped(), execution);
    lst::Result result;
    finder.find_into(result, events[2].view(), {.features = true, .stage_times = true});
    lst::Event faulty = events[0];
    faulty.x[3] += 50;
    for (const lst::Event& event : events) {
      finder.find_into(result, event.view());
      lst::expect_same_objects(result, usual.find(event.view()));
      EXPECT_TRUE(result.stage_times.empty());
    }
    EXPECT_THAT([&] { finder.find_into(result, faulty.view()); }, refuses_with("outer hit 3 lies"));

    std::vector<lst::Result> results(3, result);
    finder.find_each_into(results, std::array{events[1].view(), events[0].view()});
    ASSERT_EQ(results.size(), 2);
    lst::expect_same_objects(results[0], usual.find(events[1].view()));
    lst::expect_same_objects(results[1], usual.find(events[0].view()));
    EXPECT_THAT([&] { finder.find_each_into(results, std::array{events[1].view(), faulty.view()}, {}, 40); },
                refuses_with("event 41: outer hit 3 lies"));
  }
}

TEST(ReusedResults, LstKeepsEveryListAsEventsGrowAndShrink) {
  const std::vector<lst::Event> events = lst_events_of_three_sizes();
  const lst::TrackFinder finder(lst::builtin());
  lst::Result result;
  // A list made anew would be as long as its content, and no longer.
  std::size_t roomy_lists = 0;
  const auto memory_in_a_round = [&] {
    std::vector<std::pair<const void*, std::size_t>> memory;
    for (const lst::Event& event : events) {
      finder.find_into(result, event.view());
      memory.emplace_back(result.candidates.data(), result.candidates.capacity());
      roomy_lists = 0;
      for (const lst::Candidate& candidate : result.candidates) {
        memory.emplace_back(candidate.modules.data(), candidate.modules.capacity());
        roomy_lists += candidate.modules.capacity() > candidate.modules.size() ? 1 : 0;
      }
    }
    return memory;
  };
  memory_in_a_round();
  const auto settled = memory_in_a_round();
  EXPECT_TRUE(memory_in_a_round() == settled);
  EXPECT_GT(roomy_lists, finder.find(events[1].view()).candidates.size()) << "the small event's lists are too few";
}

TEST(ReusedResults, SiliconKeepsItsMemoryAndNothingElse) {
  const std::vector<silicon::Event> events = silicon_events_of_two_sizes();
  const silicon::TrackFinder usual(silicon::toy_detector());
  const std::vector<silicon::Result> expected = usual.find_each(std::array{events[0].view(), events[1].view()});
  const std::size_t larger = expected[0].tracks.size() > expected[1].tracks.size() ? 0 : 1;
  ASSERT_FALSE(expected[1 - larger].tracks.empty());
  for (const Backend backend : {Backend::cpu, Backend::reference}) {
    const silicon::TrackFinder finder(silicon::toy_detector(), {}, silicon::Networks::shipped(), {.backend = backend});
    std::vector<silicon::Result> results(2);
    silicon::Result& result = results.front();
    result.tracks.reserve(100'000);
    result.hits.reserve(100'000);
    finder.find_into(result, events[larger].view(), {.samples = true, .stage_times = true});
    silicon::expect_same_tracks(result, expected[larger]);
    finder.find_each_into(results, std::array{events[1 - larger].view()});
    ASSERT_EQ(results.size(), 1);
    silicon::expect_same_tracks(result, expected[1 - larger]);
    EXPECT_GE(result.tracks.capacity(), 100'000);
    EXPECT_GE(result.hits.capacity(), 100'000);
    EXPECT_TRUE(result.stage_times.empty());
    for (const silicon::Samples& samples : result.samples) EXPECT_TRUE(samples.features.empty());
  }
}

}  // namespace
}  // namespace driftline
