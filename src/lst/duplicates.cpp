#include "lst/duplicates.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <bit>

namespace driftline::lst {

HitList outer_hits_of(const Workspace& work, const Chain& chain) {
  HitList list;
  for (int index = 0; index < chain.length; ++index) {
    for (const std::int32_t hit : work.objects.mini_doublets[chain.mini_doublets[index]].hits) list.add(hit);
  }
  return list;
}

HitList seed_hits_of(const Workspace& work, std::int32_t seed) {
  HitList list;
  for (int index = 0; index < work.seed_hits[seed].count; ++index) list.add(work.seed_hits[seed].numbers[index]);
  return list;
}

std::uint64_t rank_of(const Chain& chain, std::size_t index) {
  constexpr int index_bits = 31;
  // A float's bits rise as it falls once those of a positive one are inverted.
  const auto bits = std::bit_cast<std::uint32_t>(chain.score + 0.0F);
  const std::uint64_t falling = chain.score < 0 ? bits : bits ^ INT32_MAX;
  return ((chain.tight ? 0 : std::uint64_t{1} << 32) | falling) << index_bits | index;
}

std::vector<std::int32_t> indices_by_rank(std::vector<std::uint64_t> ranks) {
  hwy::VQSort(ranks.data(), ranks.size(), hwy::SortAscending{});
  std::vector<std::int32_t> order(ranks.size());
  std::ranges::transform(ranks, order.begin(),
                         [](std::uint64_t rank) { return static_cast<std::int32_t>(rank & INT32_MAX); });
  return order;
}

void flag_duplicates(const Job& job, std::span<Chain> chains, int hits) {
  const auto outer_hits = static_cast<std::int32_t>(job.event.sensor.size());
  HitIndex kept(outer_hits + job.work.objects.seeds.size(), job.setup.form.exhaustive);
  for (const std::int32_t index : best_first(chains)) {
    Chain& chain = chains[index];
    HitList list = outer_hits_of(job.work, chain);
    if (chain.seed >= 0) list.add(outer_hits + chain.seed);
    chain.duplicate = kept.any_sharing(list, [&](std::int32_t other, int shared) {
      return shared + (chain.seed >= 0 && chains[other].seed == chain.seed ? 3 : 0) >= hits;
    });
    if (!chain.duplicate) kept.add(index, list);
  }
}

void flag_duplicate_seeds(const Job& job) {
  Workspace& work = job.work;
  HitIndex kept(work.seed_hit_count, job.setup.form.exhaustive);
  work.best_seeds = best_first(work.objects.seeds);
  if (!job.setup.settings.clean_seeds) return;
  for (const std::int32_t index : work.best_seeds) {
    const HitList list = seed_hits_of(work, index);
    work.objects.seeds[index].duplicate = kept.any_sharing(
        list, [&](std::int32_t, int shared) { return shared >= job.setup.settings.duplicate_seed_hits; });
    if (!work.objects.seeds[index].duplicate) kept.add(index, list);
  }
  std::erase_if(work.best_seeds, [&](std::int32_t index) { return work.objects.seeds[index].duplicate; });
}

}  // namespace driftline::lst
