#pragma once

// Within a kind, a chain is a duplicate if it shares enough hits with a better one that is not a duplicate itself. LST
// has the same thresholds, but lets duplicates veto too. docs/lst-derivations.md#ambiguity-resolution

#include "lst/rules/hit_list.hpp"
#include "lst/rules/seed.hpp"

namespace driftline::lst {

DRIFTLINE_RULE int duplicate_hits_of(ChainKind kind, const Settings& settings) {
  DRIFTLINE_EXPECT(kind != ChainKind::triplet);
  if (kind == ChainKind::seed) return settings.duplicate_seed_hits;
  if (kind == ChainKind::quintuplet) return settings.duplicate_quintuplet_hits;
  return kind == ChainKind::seeded_triplet ? settings.duplicate_seeded_triplet_hits
                                           : settings.duplicate_seeded_quintuplet_hits;
}

DRIFTLINE_RULE int shared_hits(const SeedHitNames& a, const SeedHitNames& b) {
  int shared = 0;
  for (const std::uint32_t own : a.names) {
    for (const std::uint32_t other : b.names) shared += own == other ? 1 : 0;
  }
  return shared - (4 - a.count) * (4 - b.count);  // Less the fillers.
}

/// A chain's outer hits and its seed.
struct ChainHits {
  HitList outer;
  SeedId seed;
};

DRIFTLINE_RULE ChainHits hits_of(const EventColumns& event, const ChainParts& chain) {
  return {outer_hits_of(event, chain), chain.seed};
}

DRIFTLINE_RULE int shared_hits(const ChainHits& a, const ChainHits& b) {
  constexpr int hits_of_a_seed = 4;  // Even one of three.
  return a.outer.shared_with(b.outer) + (a.seed.exists() && a.seed == b.seed ? hits_of_a_seed : 0);
}

}  // namespace driftline::lst
