#pragma once

#include "silicon/rules/ambiguity.hpp"
#include "silicon/rules/seeding.hpp"
#include "silicon/stages/stage.hpp"

namespace driftline::silicon {

struct FindSeeds {
  using Item = Seed;

  EventColumns event;
  Pass pass;
  HitGrid free;

  template <class L, class Classifier, class Sink>
  DRIFTLINE_RULE void run(Range<FreeId> middles, const Classifier& classifier, Sink& sink) const {
    Seeder<L, HitGrid, Classifier>(event, pass, free, classifier).run(middles, sink);
  }
};

struct ThinSeeds {
  static constexpr bool one_rival_suffices = true;

  Column<SeedId, const Seed> seeds;
  Rows<HitId> hits;
  Column<SeedId, std::uint8_t> kept;

  [[nodiscard]] Rows<HitId> keys() const { return hits; }
  template <class Visit>
  DRIFTLINE_RULE void for_each_key(SeedId id, Visit visit) const {
    if (!claims_its_hits(seeds[id])) return;
    for (const HitId hit : seeds[id].hits) visit(hit);
  }
  [[nodiscard]] DRIFTLINE_RULE std::uint64_t priority(SeedId id) const { return priority_of(seeds[id].score); }
  template <class Rivals>
  [[nodiscard]] DRIFTLINE_RULE bool is_beaten(SeedId id, const Rivals& rivals) const {
    bool is_shared = false;
    for (const HitId hit : seeds[id].hits)
      is_shared = is_shared || rivals.any_on(hit, [](SeedId /*rival*/) { return true; });
    return is_shared;
  }
  DRIFTLINE_RULE void prefetch(SeedId id) const { driftline::prefetch(&seeds[id]); }
  DRIFTLINE_RULE void settle(SeedId id, bool accepted) const { kept[id] = accepted ? 1 : 0; }
};

struct AddKeptSeed {
  Column<SeedId, const Seed> seeds;
  Column<SeedId, const std::uint8_t> kept;

  template <class Sink>
  DRIFTLINE_RULE void operator()(SeedId id, Sink& sink) const {
    if (kept[id] != 0) sink.add(seeds[id]);
  }
};

template <class Runner>
Column<SeedId, Seed> find_seeds(Runner& run, const Pass& pass, const Reconstruction& state) {
  const auto seeds =
      run.template in_lanes<SeedId>(state.free.ids.rows, FindSeeds{state.event, pass, state.free}).read_only();
  const auto kept = run.template column<std::uint8_t>(seeds.rows);
  run.select(seeds.rows, ThinSeeds{seeds, state.event.hits.rows, kept});
  return run.template collect<Seed, SeedId>(seeds.rows, AddKeptSeed{seeds, kept.read_only()}).items;
}

}  // namespace driftline::silicon
