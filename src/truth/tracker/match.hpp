#pragma once

#include "driftline/truth/tracker/score.hpp"

namespace driftline::truth {

/// Replaces `hits` with the outer hits and those of the seed, which may be null, each once.
void collect_distinct_hits(std::span<const std::int32_t> outer_hits, const lst::Seed* seed,
                           std::vector<lst::SeedHit>& hits);

}  // namespace driftline::truth
