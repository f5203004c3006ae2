#pragma once

// Which of the objects that share hits are kept: each in the order of merit, unless those before it have too many.

#include "silicon/rules/rows.hpp"

namespace driftline::silicon {

/// Lower for a higher value.
DRIFTLINE_RULE std::uint64_t priority_of(float value) {
  const auto bits = static_cast<std::uint32_t>(bits_in(value));
  return bits >> 31 != 0 ? bits : ~bits & ~(1U << 31);
}

/// Firm tracks come first. Of two that are both surely real, the one with more evidence is the more complete.
DRIFTLINE_RULE std::uint64_t priority_of(const Candidate& track) {
  constexpr float evidence_weight = 0.05F;  // Tuned.
  return (track.is_firm ? 0 : std::uint64_t{1} << 32) | priority_of(track.score + evidence_weight * track.evidence);
}

/// How many of its hits better tracks may hold. Only a refinement can decide whose they are.
DRIFTLINE_RULE int most_shared_hits(const Candidate& track, bool will_refine) {
  constexpr int hits_per_shared = 3;  // Tuned.
  return will_refine ? (track.hits.count - 1) / hits_per_shared : 0;
}

/// Modules overlap, so one particle makes several seeds. A seed that is likely real speaks for all that share its hits.
DRIFTLINE_RULE bool claims_its_hits(const Seed& seed) {
  constexpr float claiming_score = 1;  // Tuned.
  return seed.score > claiming_score;
}

}  // namespace driftline::silicon
