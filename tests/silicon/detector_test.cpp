#include "silicon/fixtures.hpp"

namespace driftline::silicon {
namespace {

TEST(SiliconDetector, NeedsNoOrderAmongItsLayers) {
  // Volumes are numbered backwards, and the disks of both ends share their ids.
  const auto renumbered = [](Module module) {
    const bool is_far_end = module.volume_id == 3 || module.volume_id == 6;
    module.volume_id = 100 - module.volume_id + (is_far_end ? 1 : 0);
    module.module_id += is_far_end ? 1'000'000 : 0;
    return module;
  };
  const Geometry other =
      toy_detector_with([&](auto& modules) { std::ranges::transform(modules, modules.begin(), renumbered); });
  Event event = toy_event({.seed = 31, .pileup = 10}).hits;
  const Settings settings{.cluster_shapes = false};
  const Result expected = TrackFinder(toy_detector(), settings).find(event.view());
  for (std::uint32_t& place : event.module) {
    const Module module = renumbered(toy_detector().modules()[place]);
    place = other.find(module.volume_id, module.layer_id, module.module_id).value_or(UINT32_MAX);
  }
  expect_same_tracks(TrackFinder(other, settings).find(event.view()), expected);
}

TEST(SiliconDetector, ALayerOfNoShapeIsWarnedOf) {
  const Geometry lumped = toy_detector_with([](std::vector<Module>& modules) {
    for (Module& module : modules) {
      if (module.volume_id != 1) continue;
      module.module_id += 100'000 * module.layer_id;
      module.layer_id = 1;
    }
  });
  EXPECT_THAT(TrackFinder(lumped).find({}).summary.warnings(),
              testing::Contains(testing::HasSubstr("layer 1 of volume 1")));
}

TEST(SiliconDetector, WhatCannotWorkIsRefused) {
  const Geometry one_layer = toy_detector_with([](std::vector<Module>& modules) { modules.resize(10); });
  EXPECT_THAT([&] { return TrackFinder(one_layer); }, refuses_with("must have 3 to"));
  EXPECT_THAT([] { return TrackFinder(toy_detector(), {.field = 0}); }, refuses_with("field"));
  for (const Backend backend : {Backend::cuda, Backend::hip, Backend::cuda_on_host})
    EXPECT_THAT([&] { return TrackFinder(toy_detector(), {}, Networks::shipped(), {.backend = backend}); },
                refuses_with("GPU"));
  Networks swapped = Networks::shipped();
  std::swap(swapped.seed_classifier, swapped.hit_classifier);
  EXPECT_THAT([&] { return TrackFinder(toy_detector(), {}, swapped); }, refuses_with("the seed_classifier has"));
  const FieldMap in_cm({{0, -300, 0, 2}, {0, 300, 0, 2}, {120, -300, 0, 2}, {120, 300, 0, 2}});
  EXPECT_THAT([&] { return TrackFinder(toy_detector(), {}, Networks::shipped(), {}, {in_cm}); },
              refuses_with("must be in mm"));
}

TEST(SiliconDetector, AnEvenMapGivesTheMomentaOfItsField) {
  const Event event = toy_event({.seed = 32, .pileup = 2, .field = -3}).hits;
  const FieldMap map({{0, -4000, 0, -3}, {0, 4000, 0, -3}, {2000, -4000, 0, -3}, {2000, 4000, 0, -3}});
  const Settings clean = Settings::preset("clean");
  const TrackFinder mapped(toy_detector(), clean, Networks::shipped(), {}, {map});
  const Result found = mapped.find(event.view());
  const Result expected = TrackFinder(toy_detector(), mapped.settings()).find(event.view());
  EXPECT_EQ(mapped.settings().field, -3);
  ASSERT_EQ(found.hits, expected.hits);
  for (std::size_t track = 0; track < found.tracks.size(); ++track)
    EXPECT_NEAR(found.tracks[track].qop, expected.tracks[track].qop,
                0.2 * std::sqrt(expected.tracks[track].covariance.back()));
}

}  // namespace
}  // namespace driftline::silicon
