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
  const SeedFacts& facts = work.seed_facts[seed];
  for (int index = 0; index < facts.hit_count; ++index) list.add(facts.hits[index]);
  return list;
}

std::vector<std::int32_t> best_first(std::span<const Chain> chains) {
  constexpr int index_bits = 31;
  std::vector<std::uint64_t> keys;
  keys.reserve(chains.size());
  for (std::size_t index = 0; index < chains.size(); ++index) {
    if (chains[index].duplicate) continue;
    // A float's bits rise as it falls once those of a positive one are inverted.
    const auto bits = std::bit_cast<std::uint32_t>(chains[index].score + 0.0F);
    const std::uint64_t rank = chains[index].score < 0 ? bits : bits ^ INT32_MAX;
    keys.push_back(((chains[index].tight ? 0 : std::uint64_t{1} << 32) | rank) << index_bits | index);
  }
  hwy::VQSort(keys.data(), keys.size(), hwy::SortAscending{});
  std::vector<std::int32_t> order(keys.size());
  std::ranges::transform(keys, order.begin(), [](std::uint64_t key) { return static_cast<std::int32_t>(key & INT32_MAX); });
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
  for (const std::int32_t index : best_first(work.objects.seeds)) {
    const HitList list = seed_hits_of(work, index);
    work.objects.seeds[index].duplicate = kept.any_sharing(list, [&](std::int32_t, int shared) { return shared >= job.setup.settings.duplicate_seed_hits; });
    if (!work.objects.seeds[index].duplicate) kept.add(index, list);
  }
}

}  // namespace driftline::lst
