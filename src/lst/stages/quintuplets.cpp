#include <utility>

#include "lst/cpu/fit_and_select.hpp"
#include "lst/pruning.hpp"
#include "lst/stages/duplicates.hpp"

namespace driftline::lst {

void build_quintuplets(const EventWork& job) {
  Objects& objects = job.work.objects;
  const Cuts& cuts = job.setup.cuts;
  job.executor.collect(objects.triplets.size(), 4096, objects.quintuplets,
                       [&](std::size_t first, std::size_t end, auto& found) {
                         std::vector<Pair> pairs;
                         for (auto inner = static_cast<std::int32_t>(first); std::cmp_less(inner, end); ++inner) {
                           const Chain& triplet = objects.triplets[inner];
                           const Range next = job.work.triplets_from[triplet.mini_doublets[2]];
                           for (std::int32_t outer = next.first; outer < next.end; ++outer) {
                             const Chain& other = objects.triplets[outer];
                             if (continues(triplet.fit, other.fit, cuts))
                               pairs.push_back({inner, outer, quintuplet_cost(triplet, other)});
                           }
                         }
                         keep_best(pairs, 0, job.setup.settings.max_quintuplets_per_triplet, &Pair::inner, &Pair::cost,
                                   job.work.pruned.quintuplets);
                         FitAndSelect sieve(job, job.setup.models.quintuplet, found);
                         for (const Pair& pair : pairs) sieve.add(quintuplet_of(pair, objects.triplets));
                         sieve.flush();
                       });
  flag_duplicates(job, objects.quintuplets, job.setup.settings.duplicate_quintuplet_hits);
}

}  // namespace driftline::lst
