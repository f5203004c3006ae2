#include <algorithm>

#include "lst/cpu/fit_and_select.hpp"
#include "lst/pruning.hpp"
#include "lst/stages/duplicates.hpp"

namespace driftline::lst {
namespace {

/// Joins each chain of `outer` that is not `taken` to each free seed that lies on its helix.
void attach_seeds(const EventWork& job, std::span<const Chain> outer, const std::vector<bool>& taken,
                  const std::vector<bool>& seed_taken, std::vector<Chain>& joined) {
  const EventColumns scene = job.scene();
  const DirectionGrid directions = job.work.seed_directions.grid();
  job.executor.collect(outer.size(), 2048, joined, [&](std::size_t first, std::size_t end, auto& found) {
    FitAndSelect sieve(job, job.setup.models.seeded, found);
    std::vector<Pair> matches;
    for (std::size_t place = first; place < end; ++place) {
      if (outer[place].duplicate || taken[place]) continue;
      matches.clear();
      for_each_seed_on(outer[place].fit, scene, directions, job.work.largest_seed_impact,
                       [&](std::int32_t seed, float cost) {
                         if (!seed_taken[seed]) matches.push_back({seed, static_cast<std::int32_t>(place), cost});
                       });
      std::ranges::sort(matches, {}, &Pair::inner);
      keep_best(matches, 0, job.setup.settings.max_seeds_per_chain, &Pair::outer, &Pair::cost,
                job.work.pruned.seeded_chains);
      for (const Pair& match : matches) sieve.add(seeded_chain_of(match, outer));
    }
    sieve.flush();
  });
}

}  // namespace

void build_seeded_quintuplets(const EventWork& job) {
  Objects& objects = job.work.objects;
  attach_seeds(job, objects.quintuplets, std::vector<bool>(objects.quintuplets.size()),
               std::vector<bool>(objects.seeds.size()), objects.seeded_quintuplets);
  flag_duplicates(job, objects.seeded_quintuplets, job.setup.settings.duplicate_seeded_quintuplet_hits);
}

void build_seeded_triplets(const EventWork& job) {
  Objects& objects = job.work.objects;
  std::vector<bool> taken(objects.triplets.size());
  std::vector<bool> seed_taken(objects.seeds.size());
  std::vector<std::uint8_t> used(objects.mini_doublets.size());
  for (const Chain& chain : objects.seeded_quintuplets) {
    if (chain.duplicate) continue;
    seed_taken[chain.seed] = true;
    for (const std::int32_t doublet : chain.mini_doublets) used[doublet] = 1;
  }
  const EventColumns scene = job.scene();
  for (std::size_t index = 0; index < taken.size(); ++index)
    taken[index] = !may_take_seed(objects.triplets[index], scene, used);
  attach_seeds(job, objects.triplets, taken, seed_taken, objects.seeded_triplets);
  std::erase_if(objects.seeded_triplets, [](const Chain& chain) { return !chain.tight; });
  flag_duplicates(job, objects.seeded_triplets, job.setup.settings.duplicate_seeded_triplet_hits);
}

}  // namespace driftline::lst
