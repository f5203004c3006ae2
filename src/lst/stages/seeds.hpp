#pragma once

#include "lst/rules/seed_match.hpp"
#include "lst/rules/seed_state.hpp"
#include "lst/stages/duplicates.hpp"

namespace driftline::lst {

/// All that is read of a seed until the duplicates are known.
struct SeedOutline {
  std::uint32_t first_key;
  Grade grade;
  SeedHitNames names;
};

// The next two take as many seeds from `first` on as they have lanes.

struct OutlineSeeds {
  EventColumns event;
  Column<InputSeedId, SeedUse> uses;
  Column<InputSeedId, SeedOutline> outlines;

  template <class L = OneLane>
  DRIFTLINE_RULE void operator()(InputSeedId first) const {
    const int count = uses.rows.count() - first.value;
    typename L::template Each<const Seed*> seeds;
    typename L::template Each<Seed> spare;
    for (int lane = 0; lane < L::count; ++lane)
      seeds[lane] = event.input_seeds.read(first + minimum(lane, count - 1), spare[lane]);
    const auto values = values_in<L>(seeds);
    const SeedTests<L> tests(values, event.settings);
    const auto keys = L::each(first_key_of(values));
    const auto scores = L::each(score_of(values, event));
    for (const int lane : L::Set::first(count)) {
      uses[first + lane] = tests.use_of(*seeds[lane], lane);
      outlines[first + lane] = {std::bit_cast<std::uint32_t>(keys[lane]),
                                {scores[lane], seeds[lane]->hit_count == 4},
                                names_of(*seeds[lane])};
    }
  }
};

struct DescribeSeeds {
  EventColumns event;

  template <class L = OneLane>
  DRIFTLINE_RULE void operator()(Place first) const {
    const int count = event.kept_seeds.rows.count() - first.value;
    // Their order is a random one in the input.
    for (int later = L::count; later < minimum(2 * L::count, count); ++later)
      event.input_seeds.prefetch(event.input_seed[event.kept_seeds[first + later]]);
    describe_seeds<L>(event, &event.kept_seeds[first], count);
  }
};

struct SeedOrder {
  static constexpr int bits = 64;

  InputSeeds seeds;
  Column<InputSeedId, SeedOutline> outlines;

  /// Its lower half is what seed_precedes() would look at first.
  [[nodiscard]] DRIFTLINE_RULE std::uint64_t key(InputSeedId id) const {
    return std::uint64_t{outlines[id].first_key} << 32 | rising_bits(seeds.last_px(id));
  }
  [[nodiscard]] DRIFTLINE_RULE bool precedes(InputSeedId a, InputSeedId b) const { return seed_precedes(seeds, a, b); }
};

/// Numbers the seeds' hits by their place in a hash table, so that they can index an array however large the input's
/// numbers are. On a GPU the places differ from run to run.
struct SeedHitNumbers {
  static constexpr int places_per_seed = 5;  ///< One more than it can fill.

  Column<SeedHitId, std::uint32_t> table;

  DRIFTLINE_RULE void prefetch(std::uint32_t name) const {
    driftline::prefetch(table.data + scattered(name + 1, table.rows.bound).value);
  }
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
    const auto outlines = run.template column<SeedOutline>(uses.rows);
    run.for_each(uses.rows, OutlineSeeds{event, uses, outlines});
    run.accumulate(uses.rows, [=] DRIFTLINE_HOST_DEVICE(InputSeedId id) {
      if (uses[id] == SeedUse::bad && !event.settings.skip_bad_seeds) refusal.raise();
      gpu::atomic_add(count_of(uses[id], event.counts().seeds), 1);
    });
    const auto used = run.template collect<InputSeedId, SeedId>(
        uses.rows, [=] DRIFTLINE_HOST_DEVICE(InputSeedId id, Sink<Runner, InputSeedId> & sink) {
          if (uses[id] == SeedUse::used) sink.add(id);
        });
    event.input_seed = run.sort(used.items, SeedOrder{event.input_seeds, outlines});

    const Rows<SeedId> seeds = event.input_seed.rows;
    event.seed_states = run.template column<SeedState<float>>(seeds);
    event.seed_direction = run.template column<Direction>(seeds);
    event.seed_hits = run.template column<SeedHits>(seeds);
    event.chains(ChainKind::seed) = room_for_chains(run, seeds.as<ChainId>());
    const auto names = run.template column<SeedHitNames>(event.seeds().rows());
    run.for_each(seeds, [=] DRIFTLINE_HOST_DEVICE(SeedId id) {
      event.seeds().grades[as_chain(id)] = outlines[event.input_seed[id]].grade;
      names[as_chain(id)] = outlines[event.input_seed[id]].names;
      event.seed_hits[id] = {};
    });
    if (event.settings.clean_seeds) {
      run.select(names.rows,
                 DuplicateSeeds{{event.seeds().grades, names, duplicate_hits_of(ChainKind::seed, event.settings)}});
    }

    event.seed_hit_rows = {SeedHitNumbers::places_per_seed * seeds.bound};
    const SeedHitNumbers numbers{run.template zeros<std::uint32_t>(event.seed_hit_rows)};
    const auto take_kept = [=] DRIFTLINE_HOST_DEVICE(SeedId id, Sink<Runner, SeedId> & sink) {
      if (!event.seeds().grades[as_chain(id)].duplicate) sink.add(id);
    };
    const auto kept = event.kept_seeds = run.template collect<SeedId>(seeds, take_kept).items;
    run.for_each(kept.rows, DescribeSeeds{event});
    run.accumulate(kept.rows, [=] DRIFTLINE_HOST_DEVICE(Place place) {
      constexpr int seeds_ahead = 8;
      const SeedId later = kept[Place{minimum(place.value + seeds_ahead, kept.rows.count() - 1)}];
      for (const std::uint32_t hit : names[as_chain(later)].names) numbers.prefetch(hit);
      const ChainId id = as_chain(kept[place]);
      event.seed_hits[kept[place]] = numbered(event, names[id], numbers);
      const Fit<float>& fit = event.seeds().fits[id];
      const auto reach = std::bit_cast<std::uint32_t>(impact_reach_of(fit, event.settings.seed_sigmas));
      std::uint32_t& largest = event.counts().seed_impact_reach;
      if (reach > gpu::peek(largest)) gpu::atomic_max(largest, reach);
    });
    event.seed_grid = grid_of(run, names.rows, KeptSeeds{event.seeds().grades, event.seed_direction.as<ChainId>()});
  }
};

}  // namespace driftline::lst
