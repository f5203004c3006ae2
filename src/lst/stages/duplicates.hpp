#pragma once

// If two lists share n hits, they share one that is not among either's first n - 1. So only the others are looked up.

#include "lst/rules/claims.hpp"
#include "lst/rules/duplicates.hpp"
#include "lst/stages/stage.hpp"

namespace driftline::lst {

/// What both rules of selection below have in common.
template <class Hits>
struct DuplicatesAmong {
  static constexpr bool one_rival_suffices = true;

  Column<ChainId, Grade> grades;
  Column<ChainId, Hits> hits;
  int least_shared;

  [[nodiscard]] DRIFTLINE_RULE std::uint64_t priority(ChainId id) const { return priority_of(grades[id]); }
  DRIFTLINE_RULE void settle(ChainId id, bool accepted) const { grades[id].duplicate = !accepted; }
  DRIFTLINE_RULE void prefetch(ChainId id) const {
    driftline::prefetch(&hits[id]);
    driftline::prefetch(&grades[id]);
  }

  template <class Key, class Rivals>
  [[nodiscard]] DRIFTLINE_RULE bool has_rival_on(Key key, ChainId id, const Rivals& rivals) const {
    return rivals.any_on(key, [&](ChainId rival) { return shared_hits(hits[id], hits[rival]) >= least_shared; });
  }
};

/// Their hits rise, so that the same one is the highest shared in both, and the first few need no entry either. A key
/// is a bucket of names.
struct DuplicateSeeds : DuplicatesAmong<SeedHitNames> {
  [[nodiscard]] DRIFTLINE_RULE Rows<Place> keys() const { return {2 * hits.rows.bound}; }

  template <class Visit>
  DRIFTLINE_RULE void for_each_key(ChainId id, Visit visit) const {
    for (int hit = least_shared - 1; hit < hits[id].count; ++hit) visit(scattered(hits[id].names[hit], keys().bound));
  }
  template <class Rivals>
  [[nodiscard]] DRIFTLINE_RULE bool is_beaten(ChainId id, const Rivals& rivals) const {
    bool beaten = false;
    for_each_key(id, [&](Place bucket) { beaten = beaten || has_rival_on(bucket, id, rivals); });
    return beaten;
  }
};

/// Keys are numbered as claims.
struct DuplicateChains : DuplicatesAmong<ChainHits> {
  ClaimId first_seed;
  int seed_count;

  [[nodiscard]] Rows<ClaimId> keys() const { return {first_seed.value + seed_count}; }

  template <class Visit>
  DRIFTLINE_RULE void for_each_key(ChainId id, Visit visit) const {
    for (const std::int32_t hit : hits[id].outer.hits()) visit(ClaimId{hit});
    if (hits[id].seed.exists()) visit(first_seed + hits[id].seed.value);
  }
  template <class Rivals>
  [[nodiscard]] DRIFTLINE_RULE bool is_beaten(ChainId id, const Rivals& rivals) const {
    const ChainHits& own = hits[id];
    if (own.seed.exists() && has_rival_on(first_seed + own.seed.value, id, rivals)) return true;
    for (int hit = least_shared - 1; hit < own.outer.size; ++hit) {
      if (has_rival_on(ClaimId{own.outer.numbers[hit]}, id, rivals)) return true;
    }
    return false;
  }
};

template <class Runner>
void flag_duplicates(Runner& run, const EventColumns& event, ChainKind kind) {
  const Chains chains = event.chains(kind);
  const auto hits = run.template column<ChainHits>(chains.rows());
  run.for_each(chains.rows(), [=] DRIFTLINE_HOST_DEVICE(ChainId id) { hits[id] = hits_of(event, chains.parts[id]); });
  run.select(chains.rows(), DuplicateChains{{chains.grades, hits, duplicate_hits_of(kind, event.settings)},
                                            claim_on(event, SeedId{0}),
                                            event.seed_hits.rows.bound});
}

}  // namespace driftline::lst
