// The bounds are those that the engine is meant to reach on TrackML's events, which are harder than these.

#include <set>

#include "silicon/fixtures.hpp"

namespace driftline::silicon {
namespace {

constexpr sim::SiliconSettings some_events{.seed = 11, .events = 3, .pileup = 30};

TEST(SiliconQuality, FindsNearlyAllAndLittleElse) {
  for (const auto& [preset, score] : {std::pair("default", 0.95), std::pair("fast", 0.94)}) {
    SCOPED_TRACE(preset);
    const auto figures = figures_of(TrackFinder(toy_detector(), Settings::preset(preset)), some_events);
    EXPECT_GT(figures.at("score"), score);
    EXPECT_LT(figures.at("fake_rate_above_0.3_gev"), 0.03);
    EXPECT_LT(figures.at("duplicate_rate_above_0.3_gev"), 0.01);
  }
}

TEST(SiliconQuality, CleanTracksHaveHonestErrors) {
  const auto figures =
      figures_of(TrackFinder(toy_detector(), Settings::preset("clean")), some_events, {.min_hits = 8, .max_eta = 2.5});
  EXPECT_GT(figures.at("efficiency_above_1_gev"), 0.99);
  EXPECT_LT(figures.at("fake_rate_above_0.3_gev"), 0.002);
  for (const std::string name : truth::perigee_names) EXPECT_NEAR(figures.at("pull_width_" + name), 1, 0.2) << name;
}

TEST(SiliconQuality, HoldsInOtherFieldsAndWithoutALayer) {
  const auto efficiency_of = [](const Geometry& geometry, float field) {
    sim::SiliconSettings events = some_events;
    events.field = field;
    return figures_of(TrackFinder(geometry, {.field = field}), events, {.field = field}).at("efficiency_above_1_gev");
  };
  const double usual = efficiency_of(toy_detector(), 2);
  EXPECT_GT(usual, 0.99);
  for (const float field : {0.5F, -3.8F}) EXPECT_GT(efficiency_of(toy_detector(), field), usual - 0.01) << field;
  const Geometry thinned = toy_detector_with([](std::vector<Module>& modules) {
    const auto second =
        std::ranges::find_if(modules, [&](const Module& own) { return own.layer_id != modules[0].layer_id; })->layer_id;
    std::erase_if(modules, [&](const Module& own) { return own.volume_id == 1 && own.layer_id == second; });
  });
  EXPECT_GT(efficiency_of(thinned, 2), usual - 0.01);
}

TEST(SiliconQuality, KeepsThePromisesOfAResult) {
  const Event event = toy_event(some_events).hits;
  for (const char* preset : {"default", "fast", "clean"}) {
    const Settings settings = Settings::preset(preset);
    const Result result = TrackFinder(toy_detector(), settings).find(event.view());
    EXPECT_EQ(std::set(result.hits.begin(), result.hits.end()).size(), result.hits.size()) << preset;
    EXPECT_TRUE(std::ranges::is_sorted(result.tracks, std::greater{}, &Track::pt));
    for (const Track& track : result.tracks) {
      std::set<std::uint32_t> modules;
      for (const std::uint32_t hit : result.hits_of(track)) modules.insert(event.module[hit]);
      EXPECT_EQ(modules.size(), track.hit_count);
      EXPECT_GE(static_cast<int>(track.hit_count), settings.min_hits);
      EXPECT_GE(track.score, settings.min_track_score - 1e-4F);
      EXPECT_NEAR(track.pt * std::abs(track.qop), std::sin(track.theta), 1e-4);
    }
  }
}

}  // namespace
}  // namespace driftline::silicon
