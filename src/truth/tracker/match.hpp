#pragma once

#include "driftline/truth/tracker/score.hpp"

namespace driftline::truth {

/// Replaces `hits` with the outer hits and those of the seed, which may be null, each once.
void collect_distinct_hits(std::span<const std::int32_t> outer_hits, const lst::Seed* seed,
                           std::vector<lst::SeedHit>& hits);

struct Share {
  std::int32_t particle;
  float purity;  ///< The part of the distinct hits that it made.
};

/// Those of matches_of(), in its order.
std::vector<Share> shares_of(const LstTruth& truth, std::span<const std::int32_t> outer_hits, const lst::Seed* seed);

struct Association {
  std::vector<Share> particles;  ///< The best first. A stated one has a purity of 1.
  bool duplicate = false;        ///< Another candidate has one of them too.

  [[nodiscard]] bool fake() const { return particles.empty(); }
  [[nodiscard]] std::int32_t best() const { return fake() ? -1 : particles.front().particle; }
};

/// By the hits alone, as in LST's ntuple: unlike judge_event() it does not hold a candidate to the rules of its type.
/// Throws InputError for a hit or seed that the event lacks.
std::vector<Association> associate(const LabelledEvent& event, std::span<const ScoredCandidate> candidates);

}  // namespace driftline::truth
