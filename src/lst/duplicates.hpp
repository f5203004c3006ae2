#pragma once

#include <span>
#include <vector>

#include "lst/hit_index.hpp"
#include "lst/job.hpp"

namespace driftline::lst {

HitList outer_hits_of(const Workspace& work, const Chain& chain);
HitList seed_hits_of(const Workspace& work, std::int32_t seed);

/// The indices of the chains that are not duplicates: tight ones first, then by score, then in canonical order.
std::vector<std::int32_t> best_first(std::span<const Chain> chains);

/// Flags each chain that shares `hits` hits with a better one that is kept. The same seed counts as four.
void flag_duplicates(const Job& job, std::span<Chain> chains, int hits);
void flag_duplicate_seeds(const Job& job);

}  // namespace driftline::lst
