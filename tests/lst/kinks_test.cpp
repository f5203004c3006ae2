#include "lst/fixtures.hpp"

namespace driftline::lst {
namespace {

/// The seed of one track, and the outer hits of another.
Event seed_and_hits(const IdealTrack& inner, const IdealTrack& outer) {
  Event event = outer.event(false);
  inner.add_seed_with_hits(event);
  return event;
}

TEST(Kinks, AScatteredHadronIsOneCandidateWithItsFirstDirection) {
  const IdealTrack before{.pt = 2};
  const Event event = seed_and_hits(before, before.beyond_kink(15, 0.05));
  for (const Networks& networks : {Networks::shipped(), Networks{}}) {
    const Candidate candidate = only_candidate(event, TrackFinder(builtin(), {.energy_loss = 0}, networks));
    EXPECT_EQ(candidate.type, CandidateType::seeded_quintuplet);
    EXPECT_EQ(hits_in(candidate.modules).size(), event.sensor.size());
    EXPECT_NEAR(candidate.kink_radius, 15, 0.5);
    EXPECT_NEAR(candidate.phi, before.phi, 1e-3);
    EXPECT_NEAR(candidate.pt, 2, 0.02);
  }
  EXPECT_EQ(TrackFinder(builtin(), {.join_kinks = false}).find(event.view()).candidates.size(), 2);
}

TEST(Kinks, AnElectronThatRadiatedHasItsFirstMomentum) {
  const IdealTrack before{.pt = 4};
  const Candidate candidate = only_candidate(seed_and_hits(before, before.beyond_kink(15, 0, 0.3)));
  EXPECT_NEAR(candidate.pt, 4, 0.05);
  EXPECT_NEAR(candidate.pt_after_kink, 1.2, 0.02);
}

TEST(Kinks, PartsThatMissEachOtherStayApart) {
  const IdealTrack before{.pt = 2};
  IdealTrack other = before.beyond_kink(15, 0.05);
  other.vertex.z += 0.8;
  EXPECT_EQ(lossless_finder().find(seed_and_hits(before, other).view()).candidates.size(), 2);
}

TEST(Kinks, ElasticScatteringLeavesFewDuplicates) {
  const auto with_elastic = [](float elastic) {
    return simulated(
        {.workload = sim::Workload::collisions, .seed = 19, .events = 2, .pileup = 30, .elastic = elastic});
  };
  const auto events = with_elastic(3);
  const TrackFinder not_joining(builtin(), {.join_kinks = false});
  const Figures apart = scores_of(events, not_joining);
  const Figures joined = scores_of(events);
  EXPECT_GT(apart.at("duplicate_rate"), 2 * scores_of(with_elastic(0), not_joining).at("duplicate_rate"));
  EXPECT_LT(joined.at("duplicate_rate"), apart.at("duplicate_rate") / 2);
  EXPECT_GT(joined.at("efficiency_central_all_collisions"), apart.at("efficiency_central_all_collisions") - 0.01);
}

}  // namespace
}  // namespace driftline::lst
