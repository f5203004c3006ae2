#pragma once

#include "lst/rules/seed_match.hpp"
#include "lst/rules/seed_state.hpp"
#include "lst/stages/duplicates.hpp"

namespace driftline::lst {

struct SeedOrder {
  static constexpr int bits = 64;

  Column<InputSeedId, const Seed> seeds;

  /// Its lower half is what seed_precedes() would look at first.
  [[nodiscard]] DRIFTLINE_RULE std::uint64_t key(InputSeedId id) const {
    return std::uint64_t{first_key_of(seeds[id])} << 32 | rising_bits(numbers_of(seeds[id])[0]);
  }
  [[nodiscard]] DRIFTLINE_RULE bool precedes(InputSeedId a, InputSeedId b) const { return seed_precedes(seeds, a, b); }
};

/// Numbers the seeds' hits by their place in a hash table, so that they can index an array however large the input's
/// numbers are. On a GPU the places differ from run to run.
struct SeedHitNumbers {
  static constexpr int places_per_seed = 5;  ///< One more than it can fill.

  Column<SeedHitId, std::uint32_t> table;

  DRIFTLINE_RULE SeedHitId operator()(std::uint32_t name) const {
    const std::uint32_t entry = name + 1;
    SeedHitId place{scattered(entry, table.rows.bound).value};
    for (std::uint32_t held = 0; (held = gpu::replace_if_zero(table[place], entry)) != 0 && held != entry;)
      place = {place.value + 1 == table.rows.bound ? 0 : place.value + 1};
    return place;
  }
};

struct KeptSeeds {
  Column<ChainId, Grade> grades;
  Column<ChainId, Direction> directions;

  [[nodiscard]] DRIFTLINE_RULE bool takes(ChainId id) const { return !grades[id].duplicate; }
  [[nodiscard]] DRIFTLINE_RULE Direction direction_of(ChainId id) const { return directions[id]; }
};

/// Makes the pLS, in an order that follows from their numbers alone, and indexes those that are no duplicates.
struct PrepareSeeds {
  static constexpr std::string_view name = "seeds";

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    const Refusal refusal = run.refusal();
    const auto uses = run.template column<SeedUse>(event.input_seeds.rows);
    run.accumulate(uses.rows, [=] DRIFTLINE_HOST_DEVICE(InputSeedId id) {
      uses[id] = use_of(event.input_seeds[id], event.settings);
      if (uses[id] == SeedUse::bad && !event.settings.skip_bad_seeds) refusal.raise();
      gpu::atomic_add(count_of(uses[id], event.counts().seeds), 1);
    });
    const auto used = run.template collect<InputSeedId, SeedId>(
        uses.rows, [=] DRIFTLINE_HOST_DEVICE(InputSeedId id, Sink<Runner, InputSeedId> & sink) {
          if (uses[id] == SeedUse::used) sink.add(id);
        });
    event.input_seed = run.sort(used.items, SeedOrder{event.input_seeds});

    const Rows<SeedId> seeds = event.input_seed.rows;
    event.seed_states = run.template column<SeedState<float>>(seeds);
    event.seed_hits = run.template column<SeedHits>(seeds);
    event.chains(ChainKind::seed) = room_for_chains(run, seeds.as<ChainId>());
    const auto names = run.template column<SeedHitNames>(event.seeds().rows());
    run.for_each(seeds, [=] DRIFTLINE_HOST_DEVICE(SeedId id) {
      constexpr int seeds_ahead = 10;  // Their order is a random one in the input.
      const Seed& upcoming =
          event.input_seeds[event.input_seed[SeedId{minimum(id.value + seeds_ahead, seeds.count() - 1)}]];
      prefetch(&upcoming);
      prefetch(&upcoming.last_momentum);
      prefetch(&upcoming.last_hit);
      describe_seed(event, id);
      names[as_chain(id)] = names_of(event.input_seeds[event.input_seed[id]]);
    });
    if (event.settings.clean_seeds) {
      run.select(names.rows,
                 DuplicateSeeds{{event.seeds().grades, names, duplicate_hits_of(ChainKind::seed, event.settings)}});
    }

    event.seed_hit_rows = {SeedHitNumbers::places_per_seed * seeds.bound};
    const SeedHitNumbers numbers{run.template zeros<std::uint32_t>(event.seed_hit_rows)};
    const auto directions = run.template column<Direction>(names.rows);
    run.accumulate(names.rows, [=] DRIFTLINE_HOST_DEVICE(ChainId id) {
      event.seed_hits[as_seed(id)] = {};
      if (event.seeds().grades[id].duplicate) return;
      event.seed_hits[as_seed(id)] = numbered(event, names[id], numbers);
      const Fit<float>& fit = event.seeds().fits[id];
      directions[id] = direction_of(fit);
      const auto reach = std::bit_cast<std::uint32_t>(impact_reach_of(fit, event.settings.seed_sigmas));
      std::uint32_t& largest = event.counts().seed_impact_reach;
      if (reach > gpu::peek(largest)) gpu::atomic_max(largest, reach);
    });
    event.seed_directions = grid_of(run, names.rows, KeptSeeds{event.seeds().grades, directions});
  }
};

}  // namespace driftline::lst
