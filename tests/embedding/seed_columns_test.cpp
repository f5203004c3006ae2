#include <limits>

#include "lst/same_objects.hpp"

namespace driftline::lst {
namespace {

/// Seeds as CMSSW holds them.
struct SeedBranches {
  explicit SeedBranches(std::span<const Seed> seeds) {
    for (const Seed& seed : seeds) {
      const std::array own{seed.momentum.x,
                           seed.momentum.y,
                           seed.momentum.z,
                           seed.dxy,
                           seed.dz,
                           seed.pt_error,
                           seed.eta_error,
                           seed.last_position.x,
                           seed.last_position.y,
                           seed.last_position.z,
                           seed.last_momentum.x,
                           seed.last_momentum.y,
                           seed.last_momentum.z};
      for (std::size_t place = 0; place < own.size(); ++place) numbers[place].push_back(own[place]);
      charge.push_back(seed.charge);
      iteration.push_back(seed.iteration);
      std::vector<SeedHit> hits(seed.hits.begin(), seed.hits.begin() + seed.hit_count);
      if (seed.last_hit.index >= 0) hits.insert(hits.end(), {{0, false}, seed.last_hit});
      indices.emplace_back();
      types.emplace_back();
      for (const SeedHit& hit : hits) {
        indices.back().push_back(hit.index);
        types.back().push_back(hit.is_outer ? 4 : 0);
      }
    }
  }

  [[nodiscard]] SeedColumns view() const {
    const auto& n = numbers;
    return {{n[0], n[1], n[2]},    n[3],   n[4],    n[5],  n[6],     {n[7], n[8], n[9]},
            {n[10], n[11], n[12]}, charge, indices, types, iteration};
  }

  std::array<std::vector<float>, 13> numbers;
  std::vector<int> charge;
  std::vector<std::vector<int>> indices;
  std::vector<std::vector<int>> types;
  std::vector<std::uint32_t> iteration;
};

EventView without_seeds(const Event& event) {
  EventView view = event.view();
  view.seeds = {};
  return view;
}

Event event_with_seeds() {
  return sim::LstSimulation(builtin(), {.workload = sim::Workload::collisions, .pileup = 2}).event(0).event;
}

TEST(SeedColumns, GiveTheResultOfRecordsInEveryForm) {
  Event event = event_with_seeds();
  // Twins, seeds that are left out, and long ones that end in the outer tracker.
  for (int index = 0; index < 30; ++index) {
    Seed seed = event.seeds[index];
    if (index % 3 == 0) seed.iteration = 9;
    if (index % 5 == 0) seed.charge = 0;
    if (index % 2 == 0 && seed.hit_count == 4) seed.last_hit = {index, true};
    event.seeds.push_back(seed);
  }
  const SeedBranches branches(event.seeds);
  Result result;
  for (const Cleaning cleaning : {Settings{}.cleaning, Cleaning::cms_2025}) {
    const Result expected = TrackFinder(builtin(), {.cleaning = cleaning}).find(event.view(), {.features = true});
    ASSERT_GT(expected.summary.candidates.front(), 10);
    for (const Execution& execution : every_form()) {
      if (execution.backend == Backend::cpu && execution.threads == 1) continue;
      SCOPED_TRACE(driftline::name_of(execution));
      TrackFinder(builtin(), {.cleaning = cleaning}, Networks::shipped(), execution)
          .find_with_seeds(result, without_seeds(event), branches.view(), {.features = true});
      expect_same_objects(result, expected);
      EXPECT_TRUE(result.summary.seeds == expected.summary.seeds);
    }
  }
}

TEST(SeedColumns, TypesAndIterationsMayBeLeftOut) {
  Event event = event_with_seeds();
  const SeedBranches branches(event.seeds);
  for (Seed& seed : event.seeds) {
    seed.iteration = 4;
    seed.last_hit.is_outer = false;
    for (SeedHit& hit : seed.hits) hit.is_outer = false;
  }
  SeedColumns columns = branches.view();
  columns.hit_types = {};
  columns.iteration = {};
  Result result;
  default_finder().find_with_seeds(result, without_seeds(event), columns);
  EXPECT_GT(result.summary.seeds.used, 10);
  EXPECT_TRUE(result.candidates == default_finder().find(event.view()).candidates);
  default_finder().find_with_seeds(result, without_seeds(event), {});
  EXPECT_TRUE(result.candidates == default_finder().find(without_seeds(event)).candidates);
}

TEST(SeedColumns, BadSeedsAreNamedInEveryBackEnd) {
  const Event event = event_with_seeds();
  Result result;
  for (const Backend backend : {Backend::cpu, Backend::reference, Backend::cuda_on_host}) {
    const TrackFinder finder(builtin(), {}, Networks::shipped(), {.backend = backend});
    SeedBranches branches(event.seeds);
    const auto find = [&] { finder.find_with_seeds(result, without_seeds(event), branches.view()); };
    branches.iteration[7] = branches.iteration[5] = 4;
    branches.numbers[4][7] = std::numeric_limits<float>::quiet_NaN();
    EXPECT_THAT(find, refuses_with("seed 7 has a parameter that is NaN, see_dz"));
    branches.indices[5] = branches.types[5] = {};
    EXPECT_THAT(find, refuses_with("seed 5 has 0 hits"));
  }
}

TEST(SeedColumns, LengthsMustAgree) {
  const Event event = event_with_seeds();
  Result result;
  const auto find_with = [&](auto spoil) {
    return [&, spoil] {
      SeedBranches branches(event.seeds);
      spoil(branches);
      default_finder().find_with_seeds(result, without_seeds(event), branches.view());
    };
  };
  const auto unequal = refuses_with("the seeds' columns differ in length");
  for (int column = 0; column < 13; ++column)
    EXPECT_THAT(find_with([column](SeedBranches& own) { own.numbers[column].pop_back(); }), unequal);
  EXPECT_THAT(find_with([](SeedBranches& own) { own.charge.clear(); }), unequal);
  EXPECT_THAT(find_with([](SeedBranches& own) { own.indices.pop_back(); }), unequal);
  EXPECT_THAT(find_with([](SeedBranches& own) { own.types.pop_back(); }), unequal);
  EXPECT_THAT(find_with([](SeedBranches& own) { own.iteration.pop_back(); }), unequal);
  EXPECT_THAT(find_with([](SeedBranches& own) { own.types[2] = {0}; }), refuses_with("hit_indices but 1 hit_types"));
  EXPECT_THAT([&] { default_finder().find_with_seeds(result, event.view(), SeedBranches(event.seeds).view()); },
              refuses_with("seeds of its own"));
}

}  // namespace
}  // namespace driftline::lst
