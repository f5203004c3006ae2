#include <numeric>
#include <random>

#include "lst/same_objects.hpp"

namespace driftline::lst {
namespace {

using sim::Workload;

/// Small enough for the reference form, which tries every pair, and dense enough for every stage to have rivals.
const std::vector<Event>& events() {
  static const std::vector<Event> all = [] {
    std::vector<Event> made;
    for (const sim::LstSettings& settings : {sim::LstSettings{.workload = Workload::muons, .events = 3},
                                             {.workload = Workload::displaced, .events = 3},
                                             {.workload = Workload::jets, .events = 1},
                                             {.workload = Workload::collisions, .events = 1, .pileup = 8}}) {
      for (const truth::LabelledEvent& labelled : simulated(settings)) made.push_back(labelled.event);
    }
    return made;
  }();
  return all;
}

std::vector<std::int32_t> shuffled_places(std::size_t count, std::mt19937& random) {
  std::vector<std::int32_t> places(count);
  std::iota(places.begin(), places.end(), 0);
  std::ranges::shuffle(places, random);
  return places;
}

class Equivalence : public testing::TestWithParam<Cleaning> {};

TEST_P(Equivalence, EveryFormGivesTheReferenceCandidates) {
  std::vector<Result> expected;
  for (const Execution& execution : every_form()) {
    SCOPED_TRACE(driftline::name_of(execution));
    const TrackFinder finder(builtin(), {.cleaning = GetParam()}, Networks::shipped(), execution);
    for (std::size_t index = 0; index < events().size(); ++index) {
      const Result result = finder.find(events()[index].view(), {.features = true});
      if (execution.backend == Backend::reference) expected.push_back(result);
      ASSERT_FALSE(result.candidates.empty()) << "event " << index;
      ASSERT_TRUE(result.candidates == expected[index].candidates) << "event " << index;
      expect_same_objects(result, expected[index]);
    }
  }
}

TEST_P(Equivalence, TheOrderOfHitsAndSeedsDoesNotMatter) {
  const TrackFinder finder(builtin(), {.cleaning = GetParam()});
  std::mt19937 random(1);  // NOLINT(cert-msc*,bugprone-random-generator-seed): repeatable on purpose.
  for (const Event& event : events()) {
    const auto hits = shuffled_places(event.sensor.size(), random);
    const auto seeds = shuffled_places(event.seeds.size(), random);
    Event mixed{.pixel_x = event.pixel_x, .pixel_y = event.pixel_y, .pixel_z = event.pixel_z};
    for (const std::int32_t hit : hits) add_hit(mixed, event.sensor[hit], {event.x[hit], event.y[hit], event.z[hit]});
    for (const std::int32_t seed : seeds) mixed.seeds.push_back(event.seeds[seed]);

    std::vector<Candidate> candidates = finder.find(mixed.view()).candidates;
    for (Candidate& candidate : candidates) {
      if (candidate.seed >= 0) candidate.seed = seeds[candidate.seed];
      for (ModuleHits& module : candidate.modules) {
        for (std::int32_t& hit : module.hits) hit = hit < 0 ? hit : hits[hit];
      }
    }
    ASSERT_TRUE(candidates == finder.find(event.view()).candidates);
  }
}

INSTANTIATE_TEST_SUITE_P(Tracking, Equivalence, testing::Values(Cleaning::standard, Cleaning::cms_2025),
                         [](const auto& cleaning) { return cleaning.index == 0 ? "Default" : "Cms2025"; });

TEST(Tracking, EventsSideBySideGiveWhatEachGivesAlone) {
  std::vector<EventView> views(events().size());
  std::ranges::transform(events(), views.begin(), &Event::view);
  std::vector<double> shares;
  const std::vector<Result> results =
      default_finder().find_each(views, {.progress = [&](double share) { shares.push_back(share); }});
  EXPECT_THAT(shares, testing::AllOf(testing::SizeIs(views.size()), testing::Contains(1.0)));
  for (std::size_t index = 0; index < views.size(); ++index)
    EXPECT_TRUE(results[index].candidates == default_finder().find(views[index]).candidates) << "event " << index;
}

}  // namespace
}  // namespace driftline::lst
