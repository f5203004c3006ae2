#include "lst/stages/duplicates.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <utility>

#include "lst/hit_index.hpp"

namespace driftline::lst {
namespace {

/// If two ascending lists share n hits, the highest of those is among neither list's n - 1 lowest. So those need no
/// entry in the index, which halves the searching.
class KeptSeeds {
 public:
  KeptSeeds(std::size_t hit_count, int duplicate_hits, bool exhaustive)
      : last_entry_(hit_count, -1), duplicate_hits_(duplicate_hits), exhaustive_(exhaustive) {}

  bool add_unless_duplicate(const SeedHits& seed) {
    for (int hit = duplicate_hits_ - 1; hit < seed.count; ++hit) {
      for (std::int32_t entry = last_of(seed.numbers[hit]); entry >= 0; entry = entries_[entry].previous) {
        if (shared_hits(seed, entries_[entry]) >= duplicate_hits_) return false;
      }
    }
    Entry entry{seed.numbers};
    for (int hit = 0; hit < 4; ++hit) entry.numbers[hit] = hit < seed.count ? seed.numbers[hit] : unused;
    for (int hit = duplicate_hits_ - 1; hit < seed.count; ++hit) {
      entry.previous = std::exchange(last_of(seed.numbers[hit]), static_cast<std::int32_t>(entries_.size()));
      entries_.push_back(entry);
    }
    return true;
  }

 private:
  static constexpr std::int32_t unused = -2;  ///< Unlike a SeedHits' own filler.

  struct Entry {
    std::array<std::int32_t, 4> numbers;
    std::int32_t previous;
  };

  static int shared_hits(const SeedHits& seed, const Entry& other) {
    int shared = 0;
    for (const std::int32_t own : seed.numbers) {
      for (const std::int32_t number : other.numbers) shared += own == number ? 1 : 0;
    }
    return shared;
  }
  std::int32_t& last_of(std::int32_t hit) { return last_entry_[exhaustive_ ? 0 : hit]; }

  std::vector<std::int32_t> last_entry_;
  std::vector<Entry> entries_;
  int duplicate_hits_;
  bool exhaustive_;
};

}  // namespace

std::vector<std::int32_t> indices_by_rank(std::vector<std::uint64_t> ranks) {
  hwy::VQSort(ranks.data(), ranks.size(), hwy::SortAscending{});
  std::vector<std::int32_t> order(ranks.size());
  std::ranges::transform(ranks, order.begin(), [](std::uint64_t rank) { return index_in(rank); });
  return order;
}

void flag_duplicates(const EventWork& job, std::span<Chain> chains, int hits) {
  const EventColumns scene = job.scene();
  HitIndex kept(job.event.sensor.size() + job.work.objects.seeds.size(), job.setup.form.exhaustive);
  // In their own order, in which neighbours have the same mini-doublets.
  std::vector<HitList> lists(chains.size());
  for (std::size_t index = 0; index < chains.size(); ++index) lists[index] = parts_of(scene, chains[index]);
  const std::vector<std::int32_t> order = best_first(chains);
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    kept.prefetch(lists[order[std::min(rank + 2, order.size() - 1)]]);
    const std::int32_t index = order[rank];
    Chain& chain = chains[index];
    const HitList& list = lists[index];
    chain.duplicate = kept.any_sharing(
        list, [&](std::int32_t other, int shared) { return are_duplicates(chain, chains[other], shared, hits); });
    if (!chain.duplicate) kept.add(index, list);
  }
}

void flag_duplicate_seeds(const EventWork& job) {
  Workspace& work = job.work;
  std::vector<std::int32_t>& best = work.best_seeds;
  if (!job.setup.settings.clean_seeds) return;
  std::vector<SeedHits> ranked(best.size());
  std::ranges::transform(best, ranked.begin(), [&](std::int32_t index) { return work.seed_hits[index]; });
  KeptSeeds kept(work.seed_hit_count, job.setup.settings.duplicate_seed_hits, job.setup.form.exhaustive);
  std::size_t count = 0;
  for (std::size_t rank = 0; rank < best.size(); ++rank) {
    if (kept.add_unless_duplicate(ranked[rank])) {
      best[count++] = best[rank];
    } else {
      work.objects.seeds[best[rank]].duplicate = true;
    }
  }
  best.resize(count);
}

}  // namespace driftline::lst
