#include "silicon/fixtures.hpp"

namespace driftline::silicon {
namespace {

/// Falls by a third towards the ends, and is free of divergence.
Conditions falling_field() {
  std::vector<FieldPoint> points;
  constexpr float fall = 0.7F / (3000.0F * 3000.0F);
  for (int r = 0; r <= 1500; r += 100) {
    for (int z = -3500; z <= 3500; z += 250) {
      const auto [radius, height] = std::pair<float, float>(r, z);
      points.push_back({radius, height, fall * radius * height, 2 - fall * height * height});
    }
  }
  return {FieldMap(points)};
}

void expect_every_form_agrees(const Event& event, const Settings& settings, const Conditions& conditions = {}) {
  std::optional<Result> expected;
  for (const Execution& form : every_form()) {
    if (runs_gpu_kernels(form.backend)) continue;
    SCOPED_TRACE(name_of(form));
    const Result found =
        TrackFinder(toy_detector(), settings, Networks::shipped(), form, conditions).find(event.view());
    if (!expected) expected = found;
    expect_same_tracks(found, *expected);
  }
  EXPECT_GT(expected.value_or(Result{}).tracks.size(), 10U);
}

TEST(SiliconForms, AgreeInEveryPreset) {
  std::uint32_t seed = 0;
  for (const char* preset : {"default", "fast", "clean"}) {
    SCOPED_TRACE(preset);
    expect_every_form_agrees(toy_event({.seed = ++seed, .pileup = 6}).hits, Settings::preset(preset));
  }
}

TEST(SiliconForms, AgreeInAFieldThatVariesWithTheBeamOffCentre) {
  expect_every_form_agrees(toy_event({.seed = 4, .pileup = 4}).hits, {.beam_x = 0.1F, .beam_y = -0.05F},
                           falling_field());
}

TEST(SiliconForms, AgreeWhereWindowsOverflow) {
  Event event = toy_event({.seed = 5, .pileup = 0, .noise = 0}).hits;
  std::vector<std::uint32_t> rows(event.x.size());
  std::iota(rows.begin(), rows.end(), 0);
  for (std::uint32_t row = 0; row < event.x.size(); row += 60) rows.insert(rows.end(), 40, row);
  const std::size_t originals = event.x.size();
  event = rows_of(event, rows);
  for (std::size_t row = originals; row < rows.size(); ++row) event.x[row] += 0.002F * static_cast<float>(row % 40);
  EXPECT_GT(TrackFinder(toy_detector()).find(event.view()).summary.narrowed_windows, 0U);
  expect_every_form_agrees(event, {});
}

TEST(SiliconForms, IgnoreTheOrderOfTheHits) {
  const Event event = toy_event({.seed = 6, .pileup = 20}).hits;
  const TrackFinder finder(toy_detector());
  std::vector<std::uint32_t> rows(event.x.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::shuffle(rows, std::mt19937(1));  // NOLINT(bugprone-random-generator-seed)
  Result shuffled = finder.find(rows_of(event, rows).view());
  for (std::uint32_t& hit : shuffled.hits) hit = rows[hit];
  expect_same_tracks(shuffled, finder.find(event.view()));
}

TEST(SiliconForms, GiveAnEventTheSameTracksAmongOthersAndWithSamples) {
  const Event first = toy_event({.seed = 7, .pileup = 8}).hits;
  const Event second = toy_event({.seed = 8, .pileup = 2}).hits;
  const TrackFinder finder(toy_detector());
  const std::vector<Result> together = finder.find_each(std::array{first.view(), second.view(), first.view()});
  const Result sampled = finder.find(first.view(), {.samples = true});
  expect_same_tracks(together[0], sampled);
  expect_same_tracks(together[2], sampled);
  expect_same_tracks(together[1], TrackFinder(toy_detector()).find(second.view()));
  for (const Samples& samples : sampled.samples) {
    EXPECT_GT(samples.starts.size(), sampled.tracks.size());
    EXPECT_EQ(samples.features.size(), samples.inputs * (samples.starts.size() - 1));
    EXPECT_EQ(samples.starts.back(), samples.hits.size());
  }
}

}  // namespace
}  // namespace driftline::silicon
