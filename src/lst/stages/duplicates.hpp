#pragma once

#include <span>
#include <vector>

#include "lst/job.hpp"
#include "lst/rules/chains.hpp"

namespace driftline::lst {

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

/// Flags each chain that shares `hits` hits with a better one that is kept.
void flag_duplicates(const EventWork& job, std::span<Chain> chains, int hits);
/// Also takes them off the list of the best seeds.
void flag_duplicate_seeds(const EventWork& job);

}  // namespace driftline::lst
