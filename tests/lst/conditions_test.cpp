#include "driftline/error.hpp"
#include "lst/same_objects.hpp"

namespace driftline::lst {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::string> warnings_with(Conditions conditions, const Settings& settings = {}) {
  return TrackFinder(builtin(), settings, {}, {}, std::move(conditions)).find({}).summary.warnings();
}

/// The median of the fitted over the true pT, of forward muons.
double forward_response(const std::vector<truth::LabelledEvent>& events, const TrackFinder& finder) {
  std::vector<double> ratios;
  for (const truth::LabelledEvent& event : events) {
    for (const Candidate& found : finder.find(event.event.view()).candidates) {
      const auto matches = truth::matches_of(event.truth, hits_in(found.modules), nullptr);
      if (matches.empty() || std::abs(found.eta) < 1.6F) continue;
      const truth::Particle& particle = event.truth.particles[matches[0].particle];
      ratios.push_back(found.pt * static_cast<float>(found.charge * particle.charge) / particle.pt);
    }
  }
  std::ranges::sort(ratios);
  return ratios.at(ratios.size() / 2);
}

TEST(Conditions, AMapOfEitherSignGivesForwardTracksTheirMomentum) {
  for (const float central : {3.8F, -3.8F}) {
    const auto events = simulated({.seed = 16, .events = 60}, steep_solenoid(central));
    const TrackFinder finder(builtin(), {}, Networks::shipped(), {}, {steep_solenoid(central)});
    EXPECT_EQ(finder.settings().field, central);
    EXPECT_NEAR(forward_response(events, finder), 1, 0.003);
    if (central > 0) {
      EXPECT_GT(forward_response(events, default_finder()), 1.02);
    }
  }
}

TEST(Conditions, EveryFormAgreesInAMapWithKinksAndABeamSpot) {
  Event event = simulated({.workload = sim::Workload::collisions, .seed = 17, .events = 1, .pileup = 5, .elastic = 10},
                          steep_solenoid())[0]
                    .event;
  event.beam_spot = {0.002F, -0.001F, 0.1F};
  std::optional<Result> expected;
  for (const Execution& execution : every_form()) {
    SCOPED_TRACE(driftline::name_of(execution));
    const Result result =
        TrackFinder(builtin(), {.max_cluster_size = 3}, Networks::shipped(), execution, {steep_solenoid()})
            .find(event.view(), {.features = true});
    if (!expected) expected = result;
    expect_same_objects(result, *expected);
  }
  ASSERT_TRUE(expected);
  EXPECT_TRUE(std::ranges::any_of(expected.value_or(Result{}).candidates,
                                  [](const Candidate& found) { return found.kink_radius > 0; }));
}

TEST(Conditions, AMapThatDoesNotBelongIsCaught) {
  EXPECT_THAT(warnings_with({steep_solenoid()}), ElementsAre());
  EXPECT_THAT(warnings_with({steep_solenoid(3.8F, 10)}), ElementsAre(HasSubstr("dwarfs the tracker")));
  EXPECT_THAT(warnings_with({steep_solenoid()}, {.field = 2}), ElementsAre(HasSubstr("there is a field map")));
  EXPECT_THAT([] { warnings_with({steep_solenoid(3.8F, 0.01F)}); },
              ThrowsMessage<InputError>(HasSubstr("does not cover")));
  EXPECT_THAT([] { warnings_with({steep_solenoid(0)}); },
              ThrowsMessage<InputError>(HasSubstr("the field map at the origin")));
  EXPECT_THAT([] { steep_solenoid(38); }, ThrowsMessage<InputError>(HasSubstr("must be in T")));

  const FieldMap whole = steep_solenoid();
  std::vector points(whole.points().begin(), whole.points().end());
  std::erase_if(points, [](const FieldPoint& point) { return point.z < 0; });
  EXPECT_THAT([&] { warnings_with({FieldMap(points)}); }, ThrowsMessage<InputError>(HasSubstr("both sides of z")));
  points.erase(points.begin() + 3);
  EXPECT_THAT([&] { FieldMap{points}; }, ThrowsMessage<InputError>(HasSubstr("no point at r = 0, z = 30")));
}

TEST(Conditions, MaterialThatDoesNotBelongIsCaught) {
  EXPECT_THAT(warnings_with({.material = Material({{40, 0, 1, 0.03F, 0}})}), ElementsAre(HasSubstr("layer 40")));
  EXPECT_THAT([] { Material({{1, 0, 1, 0.03F, 0}, {1, 0.5F, 2, 0.03F, 0}}); },
              ThrowsMessage<InputError>(HasSubstr("overlap")));
  EXPECT_THAT([] { Material({{1, 0, 1, 3.5F, 0}}); }, ThrowsMessage<InputError>(HasSubstr("region 0")));
}

TEST(Conditions, MaterialActsInItsOwnRegionAlone) {
  const auto error_with = [](Material material) {
    return only_candidate(IdealTrack{.pt = 2, .eta = 0.1}.event(),
                          TrackFinder(builtin(), {.energy_loss = 0}, {}, {}, {.material = std::move(material)}))
        .pt_error;
  };
  const float uniform = error_with({});
  EXPECT_GT(error_with(Material({{2, 0, 1, 0.3F, 0.01F}})), 1.05 * uniform);
  EXPECT_EQ(error_with(Material({{2, 1, 3, 0.3F, 0.01F}})), uniform);
}

TEST(Conditions, ADiskThatIsMissingOnOneSideIsSteppedOverThereAlone) {
  std::vector modules(builtin().modules().begin(), builtin().modules().end());
  std::erase_if(modules, [](const Module& module) { return module.layer == 9 && module.centre.z < 0; });
  const TrackFinder finder{Geometry(modules)};
  std::map<std::uint32_t, Module> by_id;
  for (const Module& module : modules) by_id.emplace(module.id, module);
  std::array<int, 2> over_the_disk{};
  for (const auto& [inner, outer] : finder.connections()) {
    const Module& from = by_id.at(inner);
    const float radius = std::hypot(from.centre.x, from.centre.y);
    if (from.layer == 8 && by_id.at(outer).layer == 10 && radius > 45 && radius < 70)
      ++over_the_disk[from.centre.z < 0 ? 0 : 1];
  }
  EXPECT_GT(over_the_disk[0], 1000);
  EXPECT_EQ(over_the_disk[1], 0);
}

TEST(Conditions, TheLayersNumbersPlayNoPart) {
  std::vector modules(builtin().modules().begin(), builtin().modules().end());
  for (Module& module : modules) module.layer += 20;
  const Event event = simulated({.workload = sim::Workload::jets, .seed = 18, .events = 1})[0].event;
  const auto found_in = [&](Geometry geometry) {
    return TrackFinder(std::move(geometry), {.cleaning = Cleaning::cms_2025}, Networks::shipped(), {},
                       {.material = Material()})
        .find(event.view(), {.features = true});
  };
  const Result renumbered = found_in(Geometry(modules));
  const Result usual = found_in(builtin());
  for (std::size_t kind = 0; kind < chain_kinds.size(); ++kind)
    expect_same_bytes(renumbered.chain_features[kind], usual.chain_features[kind], "directions");
  EXPECT_EQ(renumbered.summary.text(), usual.summary.text());
}

TEST(Conditions, ANetworkOfAnUnknownVersionIsRefused) {
  Networks networks = Networks::shipped();
  nn::Network later = networks.track.value_or(nn::Network{});
  later.metadata["input_version"] = "3";
  networks.track = later;
  EXPECT_THAT([&] { TrackFinder(builtin(), {}, networks); }, ThrowsMessage<InputError>(HasSubstr("input_version '3'")));
}

}  // namespace
}  // namespace driftline::lst
