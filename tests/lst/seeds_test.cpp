// Seeds and hits as CMS gives them: with pixel hits, outer hits, cluster sizes and a beam spot.
#include "driftline/error.hpp"
#include "lst/fixtures.hpp"

namespace driftline::lst {
namespace {

Event with_pixel_hits(const IdealTrack& track) {
  Event event = track.event(false);
  track.add_seed_with_hits(event);
  return event;
}

/// Goes on to the first hit beyond a radius of 45 cm.
void extend_seed(Event& event, const IdealTrack& track) {
  std::int32_t last = 0;
  while (std::hypot(event.x[last], event.y[last]) < 45) ++last;
  Seed& seed = event.seeds[0];
  seed.last_hit = {last, true};
  seed.last_position = {event.x[last], event.y[last], event.z[last]};
  seed.last_momentum =
      track.momentum_at(track.helix().path_to_radius(std::hypot(event.x[last], event.y[last])).value_or(0)).rounded();
}

TEST(Seeds, TheirOwnHitsAreFittedInPlaceOfWhatTheyState) {
  Event event = with_pixel_hits({.pt = 20});
  event.seeds[0].last_position.y += 0.01F;
  const Candidate with_hits = only_candidate(event);
  const Candidate without = only_candidate(event, TrackFinder(builtin(), {.energy_loss = 0, .pixel_hits = false}));
  EXPECT_NEAR(with_hits.d0, 0, 1e-4);
  EXPECT_LT(with_hits.d0_error, without.d0_error / 2);
  EXPECT_EQ(with_hits.degrees_of_freedom, without.degrees_of_freedom + 8 - 5);
}

TEST(Seeds, HitsThatAreNotTheirsAreLeftOutWithAWarning) {
  const Candidate expected = only_candidate(IdealTrack{}.event());
  for (const float factor : {10.0F, NAN}) {
    Event event = with_pixel_hits({});
    for (float& x : event.pixel_x) x *= factor;
    EXPECT_TRUE(only_candidate(event) == expected);
    EXPECT_THAT(lossless_finder().find(event.view()).summary.warnings(),
                testing::ElementsAre(testing::HasSubstr("miss the pixel hits")));
  }
}

TEST(Seeds, OneThatReachesTheOuterTrackerLosesNoHitAndNoPrecision) {
  for (const bool has_pixel_hits : {true, false}) {
    const IdealTrack track{.pt = 2};
    Event event = has_pixel_hits ? with_pixel_hits(track) : track.event();
    const Candidate usual = only_candidate(event);
    extend_seed(event, track);
    const Candidate extended = only_candidate(event);
    EXPECT_EQ(extended.seed, 0);
    EXPECT_TRUE(extended.modules == usual.modules);
    EXPECT_LT(extended.d0_error, 1.2 * usual.d0_error);
  }
}

TEST(Seeds, OneWhoseOuterHitATrackHoldsDoesNotStandBare) {
  const IdealTrack track{.pt = 2};
  Event event = track.event();
  IdealTrack{.pt = 2, .eta = 3}.add_seed(event);
  ASSERT_EQ(TrackFinder(builtin(), {}, {}).find(event.view()).candidates.size(), 2);
  event.seeds[1].hits[3] = {0, true};
  EXPECT_EQ(TrackFinder(builtin(), {}, {}).find(event.view()).candidates.size(), 1);
}

TEST(Seeds, ImpactParametersCountFromTheBeamSpot) {
  const IdealTrack track{.pt = 10, .vertex = {0.1, -0.05, 1}};
  Event event = with_pixel_hits(track);
  event.beam_spot = track.vertex.rounded();
  const Candidate candidate = only_candidate(event);
  EXPECT_EQ(candidate.seed, 0);
  EXPECT_NEAR(candidate.d0, 0, 2e-4);
  EXPECT_NEAR(candidate.z0, 0, 2e-4);
  EXPECT_NEAR(std::hypot(candidate.centre_x - 0.1, candidate.centre_y + 0.05), candidate.radius, 1e-3);
  EXPECT_THAT(lossless_finder().find(event.view()).summary.warnings(), testing::IsEmpty());
  event.beam_spot.x = 1;
  EXPECT_THAT(lossless_finder().find(event.view()).summary.warnings(),
              testing::Contains(testing::HasSubstr("beam spot is far")));
}

TEST(Clusters, WideOnesAreLeftOutAndCounted) {
  Event event = IdealTrack{}.event();
  event.cluster_size.assign(event.sensor.size(), 16);
  EXPECT_EQ(hits_in(only_candidate(event).modules).size(), event.sensor.size());
  event.cluster_size[2] = event.cluster_size[3] = 17;
  EXPECT_THAT(
      hits_in(only_candidate(event).modules),
      testing::AllOf(testing::SizeIs(event.sensor.size() - 2), testing::Each(testing::Not(testing::AnyOf(2, 3)))));
  EXPECT_EQ(lossless_finder().find(event.view()).summary.checks.wide_clusters, 2);
  event.cluster_size.pop_back();
  EXPECT_EQ(lossless_finder().find(event.view()).summary.checks.events_with_stale_sizes, 1);
  EXPECT_EQ(hits_in(only_candidate(event).modules).size(), event.sensor.size());
}

}  // namespace
}  // namespace driftline::lst
