#pragma once

// A candidate's type follows from its seed and the number of its outer hits, as in LST's output.

#include "lst/rules/claims.hpp"

namespace driftline::lst {

DRIFTLINE_RULE CandidateType type_of(int hit_count, bool seeded) {
  constexpr int quintuplet_hits = 2 * max_chain_length;
  if (hit_count == 0) return CandidateType::seed;
  if (seeded) return hit_count >= quintuplet_hits ? CandidateType::seeded_quintuplet : CandidateType::seeded_triplet;
  return hit_count >= quintuplet_hits ? CandidateType::quintuplet : CandidateType::quadruplet;
}

/// Its place in candidate_types.
DRIFTLINE_RULE int order_of(CandidateType type) {
  constexpr auto types = candidate_types;
  int place = 0;
  while (types[place] != type) ++place;
  return place;
}

DRIFTLINE_RULE CandidateRow candidate_row_of(const EventColumns& event, const Contender& own) {
  const int modules = StubList(event, own).size();
  return {own.built_as,
          own.chain,
          event.chains(own.built_as).parts[own.chain].constituents,
          own.seed.exists() ? event.input_seed[own.seed] : InputSeedId::none(),
          modules,
          own.track.exists() ? event.tracks[own.track].hit_count : 2 * modules,
          fit_of(event, own)};
}

/// Candidates are put out by type, and then by the kind and index of their chain.
struct OutputOrder {
  static constexpr int group_bits = 6;
  static constexpr int bits = group_bits + 31;

  EventColumns event;

  [[nodiscard]] DRIFTLINE_RULE std::uint64_t key(const Contender& own) const {
    const int hits = own.track.exists() ? event.tracks[own.track].hit_count : 2 * StubList(event, own).size();
    const std::uint64_t group = 8 * order_of(type_of(hits, own.seed.exists())) + static_cast<int>(own.built_as);
    return group << (64 - group_bits) | static_cast<std::uint64_t>(own.chain.value) << (64 - bits);
  }
};

}  // namespace driftline::lst
