#pragma once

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

/// A key is a bucket of sets of `least_shared` hits, so that no number of seeds that share fewer makes its list long.
struct DuplicateSeeds : DuplicatesAmong<SeedHitNames> {
  [[nodiscard]] DRIFTLINE_RULE Rows<Place> keys() const { return {4 * hits.rows.bound}; }

  template <class Visit>
  DRIFTLINE_RULE void for_each_key(ChainId id, Visit visit) const {
    // Each hexadecimal digit is a set of a seed's four places, and they rise from the right.
    constexpr std::uint32_t sets_by_size[] = {0x8421, 0xca9653, 0xedb7, 0xf, 0};
    const SeedHitNames& own = hits[id];
    std::uint64_t mixed[4];
    for (int hit = 0; hit < 4; ++hit) {
      const std::uint64_t product = own.names[hit] * golden_multiplier;
      mixed[hit] = product ^ product >> 32;
    }
    for (std::uint32_t left = sets_by_size[least_shared - 1]; left != 0 && (left & 15) >> own.count == 0; left >>= 4) {
      const std::uint32_t set = left & 15;
      std::uint64_t sum = 0;
      for (int hit = 0; hit < 4; ++hit) sum += (set >> hit & 1) * mixed[hit];
      visit(scattered(sum, keys().bound));
    }
  }
  template <class Rivals>
  [[nodiscard]] DRIFTLINE_RULE bool is_beaten(ChainId id, const Rivals& rivals) const {
    bool beaten = false;
    for_each_key(id, [&](Place bucket) { beaten = beaten || has_rival_on(bucket, id, rivals); });
    return beaten;
  }
};

/// Keys are numbered as claims. Two lists that share n hits share one that is not among either's first n - 1.
struct DuplicateChains : DuplicatesAmong<ChainHits> {
  static constexpr bool has_costly_test = true;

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
