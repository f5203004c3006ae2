// Events that do not fit their detector, seeds that are left out, and settings that cannot act.
#include <limits>

#include "lst/same_objects.hpp"

namespace driftline::lst {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<Event> muon_events(const std::function<void(Event&)>& change = {}) {
  static const auto sound = simulated({.workload = sim::Workload::muons, .seed = 5, .events = 12});
  std::vector<Event> all;
  for (const auto& labelled : sound) {
    all.push_back(labelled.event);
    if (change) change(all.back());
  }
  return all;
}

std::vector<Event> muons_with_seeds(const std::function<void(Seed&)>& change) {
  return muon_events([&](Event& event) { std::ranges::for_each(event.seeds, change); });
}

Summary summary_over(const std::vector<Event>& all, const TrackFinder& finder = default_finder()) {
  Summary summary;
  for (const Event& event : all) summary += finder.find(event.view()).summary;
  return summary;
}

void scale(Vector3<float>& vector, float factor) { vector = {vector.x * factor, vector.y * factor, vector.z * factor}; }

auto scaling_hits(float factor) {
  return [factor](Event& event) {
    for (std::vector<float>* column : {&event.x, &event.y, &event.z}) {
      for (float& value : *column) value *= factor;
    }
  };
}

TrackFinder finder_with_modules(const std::function<void(Module&)>& change) {
  std::vector<Module> modules(builtin().modules().begin(), builtin().modules().end());
  std::ranges::for_each(modules, change);
  return TrackFinder(Geometry(modules));
}

TEST(DetectorChecks, SoundEventsRaiseNoAlarm) {
  using sim::Workload;
  for (const sim::LstSettings& settings :
       {sim::LstSettings{.workload = Workload::muons, .seed = 6, .events = 3},
        {.workload = Workload::displaced, .seed = 6, .events = 20},
        {.workload = Workload::jets, .seed = 6, .events = 2},
        {.workload = Workload::collisions, .seed = 6, .events = 1, .pileup = 5, .misalignment = 0.03F}}) {
    std::vector<Event> all;
    for (const auto& labelled : simulated(settings)) all.push_back(labelled.event);
    EXPECT_THAT(summary_over(all).warnings(), IsEmpty());
  }
  EXPECT_THAT(summary_over({Event{}}).warnings(), IsEmpty());
}

TEST(DetectorChecks, HitsFarFromTheirSensorAreRefusedOnEveryBackEnd) {
  const Event in_mm = muon_events(scaling_hits(10))[0];
  Event one_astray = muon_events()[0];
  one_astray.z[7] += 30;
  for (const Execution& execution : {Execution{}, Execution{.backend = Backend::reference}, gpu_forms().back()}) {
    const TrackFinder finder(builtin(), {}, {}, execution);
    EXPECT_THAT([&] { return finder.find(in_mm.view()); }, refuses_with("the hits seem to be in mm"));
    EXPECT_THAT([&] { return finder.find(one_astray.view()); }, refuses_with("outer hit 7 lies"));
  }
  EXPECT_THAT([] { return summary_over(muon_events(scaling_hits(0.01F))); }, refuses_with("the hits seem to be in m,"));
}

TEST(DetectorChecks, HitsALittleOffTheirSensorAreAWarning) {
  EXPECT_THAT(summary_over(muon_events(scaling_hits(1.005F))).warnings(),
              testing::Contains(HasSubstr("off their sensor")));
}

TEST(DetectorChecks, SwappedSensorsAreNamedOnEveryBackEnd) {
  const std::vector<Event> swapped = muon_events([](Event& event) {
    for (std::uint32_t& id : event.sensor) id = module_of(id).sensors[module_of(id).sensors[0].id == id ? 1 : 0].id;
  });
  const Summary summary = summary_over(swapped);
  EXPECT_EQ(summary.checks.hits_on_other_sensor, summary.hits);
  EXPECT_THAT(summary.warnings(), testing::Contains(HasSubstr("swapped")));
  for (const Execution& execution : {Execution{.backend = Backend::reference}, gpu_forms().back()})
    EXPECT_TRUE(summary_over(swapped, TrackFinder(builtin(), {}, Networks::shipped(), execution)).checks ==
                summary.checks);
}

TEST(DetectorChecks, AGeometryInOtherUnits) {
  const auto sizes_in_mm = [](Module& module) {
    for (float* size : {&module.width, &module.length, &module.gap}) *size *= 10;
  };
  const TrackFinder in_mm = finder_with_modules([&](Module& module) {
    sizes_in_mm(module);
    scale(module.centre, 10);
  });
  EXPECT_THAT([&] { return summary_over(muon_events(), in_mm); }, refuses_with("the geometry seems to be in mm"));
  EXPECT_THAT(summary_over({Event{}}, in_mm).warnings(), ElementsAre(HasSubstr("seems to be in mm")));
  EXPECT_THAT(summary_over({Event{}}, finder_with_modules(sizes_in_mm)).warnings(),
              ElementsAre(HasSubstr("too large")));
  const TrackFinder coarse = finder_with_modules([](Module& module) {
    for (Sensor& sensor : module.sensors) sensor.pitch *= 10;
  });
  EXPECT_THAT(summary_over({Event{}}, coarse).warnings(), ElementsAre(HasSubstr("pitch")));
}

TEST(DetectorChecks, AnEventInWhichNoHitsPairUp) {
  std::vector<Event> all = muon_events();
  Event halved;
  for (std::size_t hit = 0; hit < all[0].sensor.size(); ++hit) {
    const std::uint32_t id = all[0].sensor[hit];
    if (module_of(id).sensors[0].id == id) add_hit(halved, id, {all[0].x[hit], all[0].y[hit], all[0].z[hit]});
  }
  all.push_back(halved);
  EXPECT_THAT(summary_over(all).warnings(), ElementsAre(HasSubstr("no two hits pair up in 1 event")));
}

// The estimate is good to the 3% that energy loss can take from a track.
TEST(DetectorChecks, AWrongFieldIsNamedWithTheRightOne) {
  for (const float field : {2.0F, 3.4F, 4.2F, -3.8F}) {
    const Summary summary = summary_over(muon_events(), TrackFinder(builtin(), {.field = field}));
    EXPECT_THAT(summary.warnings(), ElementsAre(testing::ContainsRegex("as if the field were about 3[.][789] T")))
        << field;
  }
}

TEST(DetectorChecks, AReversedFieldGivesTheOtherCharge) {
  const TrackFinder reversed(builtin(), {.field = -3.8F});
  const std::vector<Event> flipped = muons_with_seeds([](Seed& seed) { seed.charge = -seed.charge; });
  std::vector<Candidate> candidates = reversed.find(flipped[0].view()).candidates;
  for (Candidate& candidate : candidates) {
    candidate.charge = -candidate.charge;
    candidate.charge_over_p = -candidate.charge_over_p;
    for (int row = 1; row < 5; ++row) candidate.covariance[row * (row + 1) / 2] *= -1;
  }
  EXPECT_TRUE(candidates == default_finder().find(muon_events()[0].view()).candidates);
  EXPECT_THAT(summary_over(flipped, reversed).warnings(), IsEmpty());
  EXPECT_THAT([] { return TrackFinder(builtin(), {.field = 0}); }, refuses_with("field"));
}

TEST(DetectorChecks, SeedsInOtherUnits) {
  const auto in_mev = [](Seed& seed) {
    scale(seed.momentum, 1000);
    scale(seed.last_momentum, 1000);
    seed.pt_error *= 1000;
  };
  EXPECT_THAT(summary_over(muons_with_seeds(in_mev)).warnings(), ElementsAre(HasSubstr("must be in GeV")));
  const auto in_mm = [](Seed& seed) {
    scale(seed.last_position, 10);
    seed.dxy *= 10;
    seed.dz *= 10;
  };
  EXPECT_THAT(summary_over(muons_with_seeds(in_mm)).warnings(), ElementsAre(HasSubstr("in cm and GeV")));
}

TEST(SeedCounts, EachSeedIsUsedOrLeftOutForOneReason) {
  Event event = IdealTrack{}.event(false);
  for (int seed = 0; seed < 7; ++seed) IdealTrack{.phi = 0.5 * seed}.add_seed(event);
  IdealTrack{.pt = 0.4}.add_seed(event);
  event.seeds[0].iteration = 9;
  event.seeds[1].pt_error = std::numeric_limits<float>::quiet_NaN();
  event.seeds[3].momentum = {};
  event.seeds[4].charge = 0;
  EXPECT_THAT([&] { return default_finder().find(event.view()); }, refuses_with("see_ptErr; --skip-bad-seeds"));
  for (const Execution& execution : {Execution{}, Execution{.backend = Backend::reference}, gpu_forms().back()}) {
    const Summary summary = TrackFinder(builtin(), {.skip_bad_seeds = true}, {}, execution).find(event.view()).summary;
    EXPECT_EQ(summary.seeds, (SeedCounts{8, 3, 1, 1, 1, 1, 1}));
    EXPECT_THAT(summary.text(), HasSubstr("8 seeds read, 3 seeds used; left out: 1 seed of other iterations"));
  }
}

TEST(SeedCounts, TheIterationsAreASetting) {
  const std::vector<Event> renamed = muons_with_seeds([](Seed& seed) { seed.iteration = 77; });
  EXPECT_THAT(summary_over(renamed).warnings(), ElementsAre(HasSubstr("seed_iterations")));
  Settings settings;
  assign(describe(settings), "seed_iterations", "all");
  EXPECT_EQ(summary_over(renamed, TrackFinder(builtin(), settings)).candidates, summary_over(muon_events()).candidates);
  for (const char* spelling : {"4,9", "[9, 4]", " 4 9 "}) {
    assign(describe(settings), "seed_iterations", spelling);
    EXPECT_THAT(to_toml(describe(settings)), HasSubstr("seed_iterations = \"4,9\"\n"));
  }
  for (const char* spelling : {"4;9", "", "4.5", "-1", "52"})
    EXPECT_THAT([&] { assign(describe(settings), "seed_iterations", spelling); }, refuses_with("a list of integers"));
}

TEST(IdleSettings, OfTrackingAreNamed) {
  const auto warnings_for = [](const Settings& settings, const Networks& networks) {
    return summary_over({Event{}}, TrackFinder(builtin(), settings, networks)).warnings();
  };
  EXPECT_THAT(warnings_for({.cms_window = 0.2F}, {}), ElementsAre(HasSubstr("setting cms_window is idle")));
  EXPECT_THAT(warnings_for({.triplet_score_margin = 1}, {}), ElementsAre(HasSubstr("triplet_score_margin is idle")));
  EXPECT_THAT(warnings_for({.cleaning = Cleaning::cms_2025, .hit_worth = 1, .cms_window = 0.2F}, Networks::shipped()),
              ElementsAre(HasSubstr("setting hit_worth is idle")));
}

}  // namespace
}  // namespace driftline::lst
