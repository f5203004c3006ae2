#pragma once

#include <span>
#include <vector>

#include "lst/hit_index.hpp"
#include "lst/job.hpp"

namespace driftline::lst {

HitList outer_hits_of(const Workspace& work, const Chain& chain);
HitList seed_hits_of(const Workspace& work, std::int32_t seed);

/// Orders chains: tight ones first, then by score, then in canonical order.
std::uint64_t rank_of(const Chain& chain, std::size_t index);
std::vector<std::int32_t> indices_by_rank(std::vector<std::uint64_t> ranks);

/// The indices of the chains that are neither duplicates nor `left_out`, by rank.
template <class Test>
std::vector<std::int32_t> best_first(std::span<const Chain> chains, Test left_out) {
  std::vector<std::uint64_t> ranks;
  ranks.reserve(chains.size());
  for (std::size_t index = 0; index < chains.size(); ++index) {
    if (!chains[index].duplicate && !left_out(chains[index])) ranks.push_back(rank_of(chains[index], index));
  }
  return indices_by_rank(std::move(ranks));
}
inline std::vector<std::int32_t> best_first(std::span<const Chain> chains) {
  return best_first(chains, [](const Chain&) { return false; });
}

/// Flags each chain that shares `hits` hits with a better one that is kept. The same seed counts as four.
void flag_duplicates(const Job& job, std::span<Chain> chains, int hits);
/// Also takes them off the list of the best seeds.
void flag_duplicate_seeds(const Job& job);

}  // namespace driftline::lst
