#include <limits>

#include "silicon/fixtures.hpp"

namespace driftline::silicon {
namespace {

using testing::Contains;
using testing::HasSubstr;

const Event& small_event() {
  static const Event event = toy_event({.seed = 21, .pileup = 8}).hits;
  return event;
}

template <class Change>
void expect_refusal(const std::string& words, Change change) {
  Event event = small_event();
  change(event);
  for (const Backend backend : {Backend::cpu, Backend::reference}) {
    const TrackFinder finder(toy_detector(), {}, Networks::shipped(), {.backend = backend});
    EXPECT_THAT([&] { return finder.find(event.view()); }, refuses_with(words));
  }
}

TEST(SiliconEvents, MayHaveNextToNoHits) {
  for (const Backend backend : {Backend::cpu, Backend::reference}) {
    const TrackFinder finder(toy_detector(), {}, Networks::shipped(), {.backend = backend});
    for (const auto& rows : std::vector<std::vector<std::uint32_t>>{{}, {0}, {5, 5, 5, 5}}) {
      const Result result = finder.find(rows_of(small_event(), rows).view());
      EXPECT_TRUE(result.tracks.empty());
      EXPECT_EQ(result.summary.hits, rows.size());
    }
  }
}

TEST(SiliconEvents, OneParticleAloneIsFound) {
  const sim::SiliconEvent event = toy_event({.seed = 22, .pileup = 0, .inefficiency = 0});
  const TrackFinder finder(toy_detector());
  int tried = 0;
  for (const auto& particle : event.particles) {
    const float pt = std::hypot(particle.momentum.x, particle.momentum.y);
    if (pt < 1 || particle.hit_count < 8 || std::hypot(particle.vertex.x, particle.vertex.y) > 1) continue;
    std::vector<std::uint32_t> rows;
    for (std::uint32_t row = 0; row < event.particle_id.size(); ++row) {
      if (event.particle_id[row] == particle.id) rows.push_back(row);
    }
    const Result result = finder.find(rows_of(event.hits, rows).view());
    ASSERT_EQ(result.tracks.size(), 1U) << particle.id;
    EXPECT_GT(2 * result.hits.size(), rows.size());
    ++tried;
  }
  EXPECT_GT(tried, 5);
}

TEST(SiliconEvents, FaultsAreNamed) {
  expect_refusal("hit 7 is at (nan", [](Event& event) { event.x[7] = std::numeric_limits<float>::quiet_NaN(); });
  expect_refusal("hit 3 names module 4000000", [](Event& event) { event.module[3] = 4'000'000; });
  expect_refusal("the column z has", [](Event& event) { event.z.pop_back(); });
  expect_refusal("the column size_v has 0", [](Event& event) { event.size_v.clear(); });
  expect_refusal("hit 2 has the errors -0.01", [](Event& event) {
    event.sigma_u = event.sigma_v = std::vector(event.x.size(), 0.02F);
    event.sigma_u[2] = -0.01F;
  });
  expect_refusal("over the limit of 4096",
                 [](Event& event) { event = rows_of(event, std::vector<std::uint32_t>(5000)); });
}

TEST(SiliconEvents, TheFirstBadOneIsNumbered) {
  Event bad = small_event();
  bad.module[0] = 4'000'000;
  const std::array events{small_event().view(), bad.view(), bad.view()};
  EXPECT_THAT([&] { return TrackFinder(toy_detector()).find_each(events, {}, 10); }, refuses_with("event 11: hit 0"));
}

TEST(SiliconEvents, NeedErrorsFromSomewhere) {
  const Geometry bare = toy_detector_with([](std::vector<Module>& modules) {
    for (Module& module : modules) module.pitch_u = module.pitch_v = 0;
  });
  EXPECT_THAT([&] { return TrackFinder(bare).find(small_event().view()); }, refuses_with("hit_error_u"));
  Event event = small_event();
  for (const std::uint32_t module : event.module) {
    event.sigma_u.push_back(toy_detector().modules()[module].pitch_u / std::sqrt(12.0F));
    event.sigma_v.push_back(toy_detector().modules()[module].pitch_v / std::sqrt(12.0F));
  }
  const auto usual = static_cast<double>(TrackFinder(toy_detector()).find(small_event().view()).tracks.size());
  EXPECT_NEAR(static_cast<double>(TrackFinder(bare).find(event.view()).tracks.size()), usual, 0.03 * usual);
}

TEST(SiliconEvents, MisfitsAreWarnedOf) {
  const auto warnings_of = [](const Event& event, const Settings& settings = {}) {
    return TrackFinder(toy_detector(), settings).find(event.view()).summary.warnings();
  };
  const Event full = toy_event({.seed = 23, .pileup = 25}).hits;
  EXPECT_THAT(warnings_of(full), testing::IsEmpty());
  Event in_cm = full;
  for (auto* column : {&in_cm.x, &in_cm.y, &in_cm.z}) {
    for (float& value : *column) value /= 10;
  }
  EXPECT_THAT(warnings_of(in_cm), Contains(HasSubstr("off their modules")));
  const Geometry too_light = toy_detector_with([](std::vector<Module>& modules) {
    for (Module& module : modules) module.material /= 20;
  });
  EXPECT_THAT(TrackFinder(too_light, {.field_error = 0}).find(full.view()).summary.warnings(),
              Contains(HasSubstr("the material")));
  EXPECT_THAT(warnings_of(full, {.luminous_length = 0, .beam_x = 10, .max_impact = 0}), Contains(HasSubstr("beam_x")));
}

}  // namespace
}  // namespace driftline::silicon
