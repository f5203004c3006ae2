#include <algorithm>

#include "lst/direction_index.hpp"
#include "lst/duplicates.hpp"
#include "lst/features.hpp"
#include "lst/pruning.hpp"
#include "lst/rules/compatibility.hpp"
#include "lst/sieve.hpp"

namespace driftline::lst {
namespace {

/// Joins each chain of `outer` that is not `taken` to each free seed that lies on its helix.
void attach_seeds(const Job& job, std::span<const Chain> outer, const std::vector<bool>& taken,
                  const std::vector<bool>& seed_taken, std::vector<Chain>& joined) {
  const std::vector<Chain>& seeds = job.work.objects.seeds;
  const Windows& windows = job.setup.windows;
  const float largest_impact = job.work.largest_seed_impact;

  job.executor.collect(outer.size(), 2048, joined, [&](std::size_t first, std::size_t end, auto& found) {
    Sieve sieve(job, job.setup.models.seeded, found);
    std::vector<Pair> matches;
    for (std::size_t place = first; place < end; ++place) {
      const Chain& chain = outer[place];
      const Fit<float>& fit = chain.fit;
      const float sigmas = windows.seed_sigmas;
      if (chain.duplicate || taken[place] || magnitude(fit.d0) > largest_impact + sigmas * square_root(fit.d0_variance))
        continue;
      // The seed's own errors are smaller than those of a helix carried in from the outer tracker.
      const Direction reach{sigmas * square_root(fit.cot_variance / (1 + squared(fit.cot))),
                            sigmas * square_root(fit.phi_variance)};
      matches.clear();
      job.work.seed_directions.for_each_near(direction_of(fit), reach, [&](std::int32_t seed) {
        if (!seed_taken[seed] && same_helix(fit, seeds[seed].fit, sigmas))
          matches.push_back(
              {seed, static_cast<std::int32_t>(place),
               disagreement(fit, seeds[seed].fit) +
                   squared(fit.sin_phi * seeds[seed].fit.cos_phi - fit.cos_phi * seeds[seed].fit.sin_phi) /
                       (fit.phi_variance + seeds[seed].fit.phi_variance)});
      });
      std::ranges::sort(matches, {}, &Pair::inner);
      keep_best(matches, 0, job.setup.settings.max_seeds_per_chain, &Pair::outer, &Pair::cost,
                job.work.pruned.seeded_chains);
      for (const Pair& match : matches) {
        sieve.add({.constituents = {match.inner, match.outer},
                   .seed = match.inner,
                   .length = chain.length,
                   .mini_doublets = chain.mini_doublets});
      }
    }
    sieve.flush();
  });
}

}  // namespace

void build_seeded_quintuplets(const Job& job) {
  Objects& objects = job.work.objects;
  attach_seeds(job, objects.quintuplets, std::vector<bool>(objects.quintuplets.size()),
               std::vector<bool>(objects.seeds.size()), objects.seeded_quintuplets);
  flag_duplicates(job, objects.seeded_quintuplets, job.setup.settings.duplicate_seeded_quintuplet_hits);
}

void build_seeded_triplets(const Job& job) {
  Objects& objects = job.work.objects;
  std::vector<bool> taken(objects.triplets.size());
  std::vector<bool> seed_taken(objects.seeds.size());
  std::vector<std::uint8_t> used(objects.mini_doublets.size());
  for (const Chain& chain : objects.seeded_quintuplets) {
    if (chain.duplicate) continue;
    seed_taken[chain.seed] = true;
    for (const std::int32_t doublet : chain.mini_doublets) used[doublet] = 1;
  }
  // A triplet that starts on long strips points too poorly to tell one seed from another.
  constexpr float longest_first_cell = 1;
  for (std::size_t index = 0; index < taken.size(); ++index) {
    const auto& own = objects.triplets[index].mini_doublets;
    taken[index] = used[own[0]] + used[own[1]] + used[own[2]] > 1 ||
                   job.work.sites[own[0]].along_variance > squared(longest_first_cell) / 12;
  }
  attach_seeds(job, objects.triplets, taken, seed_taken, objects.seeded_triplets);
  std::erase_if(objects.seeded_triplets, [](const Chain& chain) { return !chain.tight; });
  flag_duplicates(job, objects.seeded_triplets, job.setup.settings.duplicate_seeded_triplet_hits);
}

}  // namespace driftline::lst
