// The GPU's forms against the CPU's and the reference, object by object, and what only they have.
#include "lst/same_objects.hpp"
#include "sim/random.hpp"

namespace driftline::lst {
namespace {

/// Small, large and small again, so that a forecast is missing, too low and too high.
const std::vector<Event>& varied_events() {
  static const std::vector<Event> events{
      simulated({.workload = sim::Workload::displaced, .seed = 5, .events = 1})[0].event,
      simulated({.workload = sim::Workload::collisions, .seed = 5, .events = 1, .pileup = 10})[0].event,
      simulated({.workload = sim::Workload::jets, .seed = 5, .events = 1})[0].event, Event{}};
  return events;
}

TEST(TrackingDevice, EveryObjectIsTheReferencesUnderAnySettings) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    sim::Random random{seed, 8};
    const auto few = [&] { return 1 + random.below(4); };
    const Settings settings{.max_mini_doublets_per_hit = few(),
                            .max_mini_doublets_per_module = 8 * few(),
                            .max_segments_per_mini_doublet = 3 * few(),
                            .max_triplets_per_segment = few(),
                            .max_triplets_per_mini_doublet = few(),
                            .max_quintuplets_per_triplet = few(),
                            .max_seeds_per_chain = few(),
                            .duplicate_seed_hits = 1 + random.below(5),
                            .duplicate_quintuplet_hits = 1 + random.below(11),
                            .duplicate_seeded_quintuplet_hits = 1 + random.below(15),
                            .duplicate_seeded_triplet_hits = 1 + random.below(11),
                            .clean_seeds = seed < 2,
                            .triplet_seeds = seed % 3 == 0,
                            .cleaning = seed % 2 == 0 ? Cleaning::standard : Cleaning::cms_2025,
                            .max_shared_fraction = static_cast<float>(random.uniform(0, 1)),
                            .max_shared_pixel_hits = random.below(4)};
    const Networks networks = seed == 2 ? Networks{} : Networks::shipped();
    const TrackFinder on_cpu(builtin(), settings, networks);
    const TrackFinder finder(builtin(), settings, networks, gpu_forms().back());
    const TrackFinder reference(builtin(), settings, networks, {.backend = Backend::reference});
    for (const Event& event : varied_events()) {
      const Result expected = reference.find(event.view(), {.features = true});
      expect_same_objects(on_cpu.find(event.view(), {.features = true}), expected);
      expect_same_objects(finder.find(event.view(), {.features = true}), expected);
    }
  }
}

TEST(TrackingDevice, ARecordingServesEventsThatDifferAndGivesWayWhenOneDoesNotFit) {
  const TrackFinder finder(builtin(), {}, Networks::shipped(), gpu_forms().back());
  std::vector<Event> events;
  for (auto& made : simulated({.workload = sim::Workload::collisions, .seed = 9, .events = 3, .pileup = 2}))
    events.push_back(std::move(made.event));
  std::ranges::sort(events, std::greater{}, [](const Event& event) { return event.x.size(); });
  // What a larger event has left beyond the end of each column must not be seen.
  Event cut = events[0];
  for (auto* column : {&cut.pixel_x, &cut.pixel_y, &cut.pixel_z}) column->resize(column->size() / 2);
  cut.cluster_size.clear();
  Event sized = events[0];
  sized.cluster_size.assign(sized.x.size(), 100);
  Event moved = events[1];
  moved.beam_spot = {0.01F, 0, 1};
  events.insert(events.end(), {sized, events[0], cut, Event{}, moved, moved, varied_events()[1], events[2]});
  for (const Event& event : events) {
    const Result expected = default_finder().find(event.view());
    const Result found = finder.find(event.view());
    EXPECT_TRUE(found.candidates == expected.candidates) << "event " << &event - events.data();
    EXPECT_EQ(found.summary.checks.wide_clusters, expected.summary.checks.wide_clusters);
  }
}

TEST(TrackingDevice, MoreOffersMayBeKeptThanAWarpHoldsAndFewerThanAreMade) {
  // Every hit of the second layer many times over, each a little aside.
  const Event plain = IdealTrack{}.event();
  Event event = plain;
  event.seeds.clear();
  for (int copy = 1; copy < 24; ++copy) {
    for (const std::size_t hit : {2, 3})
      add_hit(event, plain.sensor[hit], {plain.x[hit], plain.y[hit] + 1e-4F * static_cast<float>(copy), plain.z[hit]});
  }
  for (const int most : {5, 64, 100}) {
    const Settings settings{.max_segments_per_mini_doublet = most};
    const Result expected = TrackFinder(builtin(), settings, {}).find(event.view(), {.features = true});
    ASSERT_GT(expected.summary.pruned.segments, 0) << most;
    const TrackFinder finder(builtin(), settings, {}, gpu_forms().back());
    for (int pass = 0; pass < 3; ++pass) expect_same_objects(finder.find(event.view(), {.features = true}), expected);
  }
}

TEST(TrackingDevice, HitsMayBeOnTheDeviceAlready) {
  const Execution execution = gpu_forms().back();
  const TrackFinder finder(builtin(), {}, Networks::shipped(), execution);
  const auto on_device = [&]<class T>(const std::vector<T>& column) {
    return DeviceArray<T>::copy_of(column, execution);
  };
  Event event = varied_events()[2];
  const auto x = on_device(event.x);
  const auto y = on_device(event.y);
  const auto z = on_device(event.z);
  const auto sizes = on_device(event.cluster_size);
  const auto seeds = on_device(event.seeds);
  auto sensors = on_device(event.sensor);
  EventView view{sensors.span(), x.span(),      y.span(),      z.span(),      event.seeds,
                 sizes.span(),   event.pixel_x, event.pixel_y, event.pixel_z, event.beam_spot};
  const Result expected = default_finder().find(event.view(), {.features = true});
  Result found;
  finder.find_on_device(found, view);
  EXPECT_TRUE(found.candidates == expected.candidates);
  view.seeds = seeds.span();
  finder.find_on_device(found, view, After::nothing(), {.features = true});
  expect_same_objects(found, expected);

  EXPECT_THAT([&] { default_finder().find_on_device(found, view); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("need the back end cuda")));
  event.sensor[7] = 5;
  sensors = on_device(event.sensor);
  view.sensor = sensors.span();
  EXPECT_THAT([&] { finder.find_on_device(found, view); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("outer hit 7 has the detId 5")));
}

/// Copies of the last module on a track, a little apart.
void expect_all_crossed(std::uint32_t copies, float apart) {
  const Event plain = IdealTrack{}.event();
  std::vector<Module> modules(builtin().modules().begin(), builtin().modules().end());
  Event event = plain;
  const Module last = module_of(plain.sensor.back());
  for (std::uint32_t copy = 1; copy <= copies; ++copy) {
    const auto moved = [&](float value, float of_track) { return value + apart * static_cast<float>(copy) * of_track; };
    const Vector3<float> along{plain.x.back(), plain.y.back(), plain.z.back()};
    Module& module = modules.emplace_back(last);
    module.id = 4'000'000'000U + 4 * copy;
    module.centre = {moved(last.centre.x, along.x), moved(last.centre.y, along.y), moved(last.centre.z, along.z)};
    for (std::uint32_t sensor = 0; sensor < 2; ++sensor) {
      module.sensors[sensor].id = module.id + 1 + sensor;
      const auto hit = std::ranges::find(plain.sensor, last.sensors[sensor].id) - plain.sensor.begin();
      add_hit(event, module.sensors[sensor].id,
              {moved(plain.x[hit], along.x), moved(plain.y[hit], along.y), moved(plain.z[hit], along.z)});
    }
  }
  const Geometry geometry(modules);
  const Result expected = TrackFinder(geometry, {}, {}).find(event.view(), {.features = true});
  ASSERT_EQ(expected.candidates.size(), 1);
  EXPECT_EQ(hits_in(expected.candidates[0].modules).size(), event.sensor.size());
  expect_same_objects(TrackFinder(geometry, {}, {}, gpu_forms().back()).find(event.view(), {.features = true}),
                      expected);
}

TEST(TrackingDevice, ATrackMayCrossAnyNumberOfModules) {
  // More than any list of the search holds at first: on the processor, and in the widest warp.
  expect_all_crossed(20, 1e-4F);
  expect_all_crossed(70, 3e-5F);
}

TEST(TrackingDevice, AnEventTooLargeIsAClearErrorAndTheFinderGoesOn) {
  Execution execution = gpu_forms().back();
  execution.device_memory = 5'000'000;
  const TrackFinder finder(builtin(), {}, Networks::shipped(), execution);
  const Event small = IdealTrack{}.event();
  const std::array views{small.view(), varied_events()[1].view(), small.view()};
  EXPECT_THAT(
      [&] { return finder.find_each(views, {}, 7); },
      testing::ThrowsMessage<DeviceMemoryError>(testing::ContainsRegex("event 8: .* too large for the device")));
  for (const Result& result : finder.find_each(std::vector(6, small.view())))
    EXPECT_TRUE(result.candidates == default_finder().find(small.view()).candidates);
}

}  // namespace
}  // namespace driftline::lst
