#include <limits>
#include <numbers>
#include <random>

#include "lst/fixtures.hpp"

namespace driftline::lst {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using enum CandidateType;

class OddEvents : public testing::TestWithParam<Cleaning> {
 protected:
  /// On the GPU's forms too.
  [[nodiscard]] Result find(const Event& event) const {
    Result result = finder_.find(event.view());
    const Result on_gpu = gpu_finder_.find(event.view());
    EXPECT_TRUE(on_gpu.candidates == result.candidates && on_gpu.summary.pruned == result.summary.pruned);
    return result;
  }

  [[nodiscard]] std::vector<CandidateType> types_in(const Event& event) const {
    std::vector<CandidateType> types;
    for (const Candidate& candidate : find(event).candidates) types.push_back(candidate.type);
    return types;
  }

  void expect_found(const IdealTrack& track) const {
    SCOPED_TRACE(testing::Message() << "pt " << track.pt << ", eta " << track.eta << ", phi " << track.phi);
    const std::vector<Candidate> candidates = find(track.event()).candidates;
    ASSERT_EQ(candidates.size(), 1);
    EXPECT_NE(candidates[0].type, seed);
    EXPECT_EQ(candidates[0].seed, 0);
    EXPECT_NEAR(1 / candidates[0].pt, 1 / track.pt, 2e-3);
    EXPECT_NEAR(candidates[0].eta, track.eta, 1e-3);
    EXPECT_NEAR(std::remainder(candidates[0].phi - track.phi, 2 * std::numbers::pi), 0, 1e-3);
  }

 private:
  TrackFinder finder_{builtin(), {.cleaning = GetParam(), .energy_loss = 0}};
  TrackFinder gpu_finder_{
      builtin(), {.cleaning = GetParam(), .energy_loss = 0}, Networks::shipped(), gpu_forms().back()};
};

TEST_P(OddEvents, WithoutHitsOrSeedsOrBoth) {
  EXPECT_THAT(types_in({}), IsEmpty());
  EXPECT_THAT(types_in(IdealTrack{}.event(false)), ElementsAre(quintuplet));
  Event event;
  IdealTrack{}.add_seed(event);
  EXPECT_THAT(types_in(event), ElementsAre(seed));
  event.seeds[0].iteration = 23;
  EXPECT_THAT(types_in(event), IsEmpty());
}

TEST_P(OddEvents, ASeedsOuterHitIsNotThePixelHitOfThatNumber) {
  Event event;
  IdealTrack{.eta = 3, .phi = 1}.add_seed(event);
  IdealTrack{.eta = 3, .phi = 2}.add_seed(event);
  IdealTrack{}.add_hits(event);
  event.seeds[1].hits[3] = {.index = event.seeds[0].hits[3].index, .is_outer = true};
  EXPECT_THAT(types_in(event), ElementsAre(quintuplet, seed, seed));
  event.seeds[1].hits[3].is_outer = false;
  EXPECT_THAT(types_in(event), ElementsAre(quintuplet, seed));
}

TEST_P(OddEvents, AtTheEdgesOfEtaAndPhi) {
  for (const double eta : {-2.5, 2.5}) {
    const std::vector<Candidate> candidates = find(IdealTrack{.eta = eta}.event()).candidates;
    ASSERT_EQ(candidates.size(), 1);
    EXPECT_NEAR(candidates[0].eta, eta, 1e-3);
  }
  for (const double offset : {-1e-3, 0.0, 1e-3, 0.1}) {
    for (const double eta : {0.3, -1.9}) expect_found({.pt = 2, .eta = eta, .phi = std::numbers::pi + offset});
  }
}

TEST_P(OddEvents, APerfectlyStraightTrack) {
  for (const double phi : {0.0, 1.0, std::numbers::pi}) expect_found({.pt = 1e7, .phi = phi});
}

TEST_P(OddEvents, ThousandsOfHitsInOneModule) {
  Event event = IdealTrack{.phi = -2}.event();
  const Module& crowded = module_of(IdealTrack{}.event().sensor[0]);
  std::mt19937 random(1);  // NOLINT(cert-msc*,bugprone-random-generator-seed): repeatable on purpose.
  std::uniform_real_distribution<float> share(-0.5F, 0.5F);
  for (int hit = 0; hit < 6000; ++hit) {
    const float across = share(random) * crowded.width;
    const float along = share(random) * crowded.length;
    const auto at = [&](float Vector3<float>::* axis) {
      return crowded.centre.*axis + across * crowded.across.*axis + along * crowded.along.*axis;
    };
    add_hit(event, crowded.sensors[hit % 2].id,
            {at(&Vector3<float>::x), at(&Vector3<float>::y), at(&Vector3<float>::z)});
  }
  const Result result = find(event);
  EXPECT_EQ(result.candidates.size(), 1);
  EXPECT_GT(result.summary.pruned.mini_doublets, 0);
  EXPECT_THAT(result.summary.text(), testing::HasSubstr("pruned"));
  // The module's budget leaves each of its 3000 anchors one.
  EXPECT_THAT(default_finder().find(event.view(), {.objects = true}).objects.mini_doublets.size(),
              testing::AllOf(testing::Gt(2900), testing::Lt(3020)));
}

INSTANTIATE_TEST_SUITE_P(Tracking, OddEvents, testing::Values(Cleaning::standard, Cleaning::cms_2025),
                         [](const auto& cleaning) { return cleaning.index == 0 ? "Default" : "Cms2025"; });

void expect_bad_events_refused(const TrackFinder& finder) {
  const Event good = IdealTrack{}.event();
  const auto after = [&](auto damage) {
    return [&finder, &good, damage] {
      Event bad = good;
      damage(bad);
      return finder.find_each(std::array{good.view(), bad.view(), bad.view()}, {}, 40);
    };
  };
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THAT(after([](Event& event) { event.sensor[3] = 4'000'000'000; }), refuses_with("event 41: outer hit 3"));
  EXPECT_THAT(after([](Event& event) { event.sensor[3] = 4'000'000'000; }), refuses_with("4000000000"));
  EXPECT_THAT(after([](Event& event) { event.y[5] = nan; }), refuses_with("event 41: outer hit 5"));
  EXPECT_THAT(after([](Event& event) { event.seeds[0].dz = nan; }),
              refuses_with("event 41: seed 0 has a parameter that is NaN"));
  EXPECT_THAT(after([](Event& event) { event.z.pop_back(); }), refuses_with("event 41"));
  EXPECT_THAT(after([](Event& event) {
                for (int hit = 0; hit < max_hits_per_sensor; ++hit)
                  add_hit(event, event.sensor[0], {event.x[0], event.y[0], event.z[0]});
              }),
              refuses_with("limit"));
  EXPECT_EQ(finder.find(good.view()).candidates.size(), 1);
}

TEST(Tracking, BadEventsAreRefusedByNumberAndCause) {
  expect_bad_events_refused(default_finder());
  expect_bad_events_refused(TrackFinder(builtin(), {}, Networks::shipped(), gpu_forms().back()));
}

}  // namespace
}  // namespace driftline::lst
