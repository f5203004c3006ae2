#include "driftline/truth/tracker/explanation.hpp"
#include "lst/fixtures.hpp"

namespace driftline::lst {
namespace {

using sim::Workload;

TEST(Tracking, ACandidateHoldsEveryHitOfItsTrackAtAnyAngle) {
  for (int step = -46; step <= 46; ++step) {
    SCOPED_TRACE(step);
    const Event event = IdealTrack{.pt = 1.0 + (step + 48) % 3 * 4, .eta = 0.05 * step, .phi = 0.37 * step}.event();
    const Candidate candidate = only_candidate(event);
    EXPECT_EQ(hits_in(candidate.modules).size(), event.sensor.size());
    EXPECT_LT(candidate.chi2, 1);
  }
}

TEST(Tracking, TheRecordDescribesTheCircle) {
  const Event event = IdealTrack{.pt = 2, .phi = 0}.event();
  const Candidate candidate = only_candidate(event);
  constexpr double radius = 2 * 87.78;
  EXPECT_EQ(candidate.charge, 1);
  EXPECT_NEAR(candidate.radius, radius, 0.2);
  EXPECT_NEAR(candidate.centre_x, 0, 0.2);
  EXPECT_NEAR(candidate.centre_y, -radius, 0.2);
  EXPECT_TRUE(std::ranges::is_sorted(candidate.modules, {}, &ModuleHits::layer));
  for (const ModuleHits& module : candidate.modules)
    EXPECT_EQ(module.module, module_of(event.sensor[std::max(module.hits[0], module.hits[1])]).id);
}

TEST(Tracking, ATrackSurvivesAnyMissingLayer) {
  for (int layer = 1; layer <= 6; ++layer) {
    for (const bool seeded : {true, false}) {
      SCOPED_TRACE(testing::Message() << "layer " << layer << ", seeded " << seeded);
      const Event event = IdealTrack{.silent_layers = {layer}}.event(seeded);
      EXPECT_EQ(hits_in(only_candidate(event).modules).size(), event.sensor.size());
    }
  }
}

TEST(Tracking, ADisplacedTrackThroughFourLayersIsAQuadruplet) {
  const Event event = IdealTrack{.eta = 0.1, .phi = 0.25, .vertex = {42, 0, 10}}.event(false);
  ASSERT_EQ(event.sensor.size(), 8);
  const Candidate candidate = only_candidate(event);
  EXPECT_EQ(candidate.type, CandidateType::quadruplet);
  EXPECT_NEAR(candidate.pt, 5, 0.05);
}

TEST(Tracking, TheThresholdIsASetting) {
  const Event event = IdealTrack{.pt = 0.62}.event(false);
  EXPECT_TRUE(default_finder().find(event.view()).candidates.empty());
  const Result result = TrackFinder(builtin(), {.min_pt = 0.6F, .energy_loss = 0}).find(event.view());
  ASSERT_EQ(result.candidates.size(), 1);
  EXPECT_NEAR(result.candidates[0].pt, 0.62, 0.01);
}

TEST(Tracking, MuonsAreFoundOnceEvenInAnImperfectDetector) {
  const Figures perfect = scores_of(simulated({.seed = 12, .events = 100}));
  EXPECT_GT(perfect.at("efficiency_central_with_outer_hits"), 0.97);
  EXPECT_LT(perfect.at("duplicate_rate"), 0.02);
  EXPECT_LT(perfect.at("fake_rate"), 0.005);
  const Figures imperfect =
      scores_of(simulated({.seed = 12, .events = 100, .material = 1.5F, .misalignment = 0.01F, .dead_modules = 0.03F}));
  EXPECT_GT(imperfect.at("efficiency_central_with_outer_hits"), 0.95);
}

TEST(Tracking, TheDefaultCleaningFindsMoreOuterHitsInJets) {
  const auto jets = simulated({.workload = Workload::jets, .seed = 13, .events = 6});
  const Figures standard = scores_of(jets);
  const Figures cms = scores_of(jets, TrackFinder(builtin(), {.cleaning = Cleaning::cms_2025}));
  EXPECT_GT(standard.at("efficiency"), 0.82);
  EXPECT_GT(standard.at("efficiency_central_with_outer_hits"), cms.at("efficiency_central_with_outer_hits"));
  EXPECT_LT(standard.at("fake_rate"), 0.08);
}

TEST(Tracking, OverlappingSeedsAndModulesGiveFewDuplicatesUnderCmsRules) {
  const TrackFinder finder(builtin(), {.cleaning = Cleaning::cms_2025});
  EXPECT_LT(scores_of(simulated({.seed = 15, .events = 50}), finder).at("duplicate_rate_central"), 0.05);
}

TEST(Tracking, TheExplanationBlamesTheStageThatWasShut) {
  const auto fates = [](const Settings& settings) {
    const TrackFinder finder(builtin(), settings);
    truth::LstExplanation explanation;
    for (truth::LabelledEvent& event : simulated({.seed = 14, .events = 20})) {
      event.event.seeds.clear();
      explanation.add(builtin(), event, finder.find(event.event.view(), {.objects = true}));
    }
    return by_name(explanation.figures());
  };
  EXPECT_GT(fates({}).at("prompt_found"), 0.9);
  EXPECT_GT(fates({.segment_sigmas = 0}).at("prompt_lost_in_segments"), 0.9);
  EXPECT_GT(fates({.triplet_score_margin = -100}).at("prompt_lost_in_triplets"), 0.9);
}

TEST(Tracking, PileUpNeedsUnder100Megabytes) {
  if (!can_count_memory) GTEST_SKIP() << "the sanitizer has its own allocator";
  const Event event = simulated({.workload = Workload::collisions, .events = 1, .pileup = 200})[0].event;
  const std::size_t before = allocated_bytes();
  const TrackFinder finder(builtin(), {}, Networks::shipped(), {.threads = 1});
  const Result result = finder.find(event.view());
  EXPECT_GT(result.candidates.size(), 1000);
  EXPECT_LT(allocated_bytes() - before, 100'000'000);
}

}  // namespace
}  // namespace driftline::lst
