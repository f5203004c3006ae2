// What spares the search for chains: the seeds' own tracks, the azimuth cut, and the limit on an event's mini-doublets.
#include "lst/reference/steps.hpp"
#include "lst/same_objects.hpp"

namespace driftline::lst {
namespace {

using sim::Workload;

TEST(SeedsFirst, ATrackThatItsSeedLeadsToLeavesNoChains) {
  const Event event = IdealTrack{}.event();
  const Result first = lossless_finder().find(event.view(), {.objects = true});
  ASSERT_EQ(first.candidates.size(), 1);
  EXPECT_EQ(first.candidates[0].built_as, ChainKind::seed);
  EXPECT_TRUE(first.objects.mini_doublets.empty());

  const TrackFinder by_chains(builtin(), {.energy_loss = 0, .seeds_first = false});
  const Candidate later = only_candidate(event, by_chains);
  EXPECT_EQ(later.built_as, ChainKind::seeded_quintuplet);
  EXPECT_EQ(hits_in(later.modules), hits_in(first.candidates[0].modules));
  EXPECT_EQ(later.pt, first.candidates[0].pt);
}

TEST(SeedsFirst, ItCostsNoEfficiencyInJets) {
  const auto events = simulated({.workload = Workload::jets, .events = 12});
  const Figures first = scores_of(events);
  const Figures later = scores_of(events, TrackFinder(builtin(), {.seeds_first = false}));
  EXPECT_GT(first.at("efficiency"), later.at("efficiency") - 0.005);
  EXPECT_LT(first.at("fake_rate"), later.at("fake_rate") + 0.005);
}

/// Pairs of mini-doublets in connected modules: of different particles, and of one if they link().
struct AzimuthCutTally {
  std::array<int, 2> tested{};
  std::array<int, 2> passed{};

  void add(const Setup& setup, const truth::LabelledEvent& labelled) {
    reference::Store event(setup);
    take_input(event, labelled.event.view());
    reference::group_hits(event);
    reference::pair_hits(event);
    reference::build_mini_doublets(event);
    std::vector<PolarStub<int>> stubs;
    std::vector<int> particles;  // Negative and unique unless one made both hits.
    for (const MiniDoubletId id : event.mini_doublets.rows) {
      const auto [module, hits] = event.mini_doublets[id];
      const Cuts& cuts = event.cuts_from(module);
      stubs.push_back(
          polar_stub_of(event.measurements[id], cuts, cuts.max_impact, cuts.luminous_length, event.azimuth_units));
      const auto makers = labelled.truth.outer_hits[hits[0].value];
      const bool is_real = !makers.empty() && std::ranges::equal(makers, labelled.truth.outer_hits[hits[1].value]);
      particles.push_back(is_real ? makers[0] : -1 - id.value);
    }
    for (const MiniDoubletId inner : event.mini_doublets.rows) {
      const ModuleId module = event.mini_doublets[inner].module;
      const auto try_with = [&](MiniDoubletId outer) {
        const int is_real = particles[inner.value] == particles[outer.value] ? 1 : 0;
        if (is_real == 1 &&
            !link(event.measurements[inner], event.measurements[outer], event.cuts_from(module)).verdict.accepted)
          return;
        ++tested[is_real];
        passed[is_real] += agree_in_azimuth(stubs[inner.value], stubs[outer.value], event.azimuth_units.shift) ? 1 : 0;
      };
      for (const Range<ModuleId>& connected : event.successors[module]) {
        for (const MiniDoubletId outer : event.mini_doublets_in[connected]) try_with(outer);
      }
    }
  }
};

TEST(AzimuthCut, ItKeepsTheSegmentsOfRealTracksAndRefusesMostPairs) {
  auto events = simulated({.workload = Workload::collisions, .events = 1, .pileup = 30});
  for (const Workload workload : {Workload::muons, Workload::displaced})
    append(events, simulated({.workload = workload, .events = 30}));
  const Executor executor(1);
  for (const float min_pt : {0.4F, 0.8F, 3.0F}) {
    SCOPED_TRACE(min_pt);
    const lst::Setup setup(builtin(), {.min_pt = min_pt}, {}, executor);
    AzimuthCutTally tally;
    for (const truth::LabelledEvent& event : events) tally.add(setup, event);
    EXPECT_GT(tally.tested[1], 1000);
    EXPECT_GT(tally.passed[1], 0.99 * tally.tested[1]);  // What a cut at three sigmas in each of three things loses.
    EXPECT_LT(tally.passed[0], 0.25 * tally.tested[0]);
  }
}

TEST(MiniDoubletLimit, TheMostBentAreLeftOutAndCounted) {
  const Event event = simulated({.workload = Workload::collisions, .events = 1, .pileup = 8})[0].event;
  const Result whole = default_finder().find(event.view(), {.objects = true});
  const auto all = static_cast<int>(whole.objects.mini_doublets.size());
  const auto limited = [&](int most, const Execution& execution) {
    return TrackFinder(builtin(), {.max_mini_doublets_per_event = most}, Networks::shipped(), execution)
        .find(event.view(), {.features = true});
  };
  EXPECT_TRUE(limited(all, {}).candidates == whole.candidates);

  const Result half = limited(all / 2, {});
  const auto kept = static_cast<int>(half.objects.mini_doublets.size());
  EXPECT_THAT(kept, testing::AllOf(testing::Le(all / 2), testing::Gt(all * 2 / 5)));
  EXPECT_EQ(half.summary.pruned.mini_doublets - whole.summary.pruned.mini_doublets, all - kept);
  const auto stiff_tracks = [](const Result& result) {
    return std::ranges::count_if(result.candidates, [](const Candidate& own) { return own.pt > 3 && own.seed >= 0; });
  };
  EXPECT_GE(stiff_tracks(half), stiff_tracks(whole));
  for (const Backend backend : {Backend::reference, Backend::cuda_on_host})
    expect_same_objects(limited(all / 2, {.backend = backend}), half);
}

TEST(Presets, PromptGivesUpOnlyDisplacedTracks) {
  const TrackFinder prompt(builtin(), Settings::preset("prompt"));
  const auto muons = simulated({.workload = Workload::muons, .events = 20});
  EXPECT_EQ(scores_of(muons, prompt).at("efficiency"), scores_of(muons).at("efficiency"));
  const Event displaced = simulated({.workload = Workload::displaced, .events = 1})[0].event;
  EXPECT_LT(prompt.find(displaced.view(), {.objects = true}).objects.triplets.size(),
            default_finder().find(displaced.view(), {.objects = true}).objects.triplets.size());
  EXPECT_THROW(Settings::preset("quick"), InputError);
}

}  // namespace
}  // namespace driftline::lst
