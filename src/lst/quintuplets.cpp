#include "lst/duplicates.hpp"
#include "lst/rules/compatibility.hpp"
#include "lst/sieve.hpp"

namespace driftline::lst {

void build_quintuplets(const Job& job) {
  Objects& objects = job.work.objects;
  job.executor.collect(objects.triplets.size(), 4096, objects.quintuplets, [&](std::size_t first, std::size_t end, auto& found) {
    Sieve sieve(job, job.setup.models.quintuplet, found);
    for (std::size_t index = first; index < end; ++index) {
      const Chain& inner = objects.triplets[index];
      const Range next = job.work.triplets_from[inner.mini_doublets[2]];
      for (std::int32_t other = next.first; other < next.end; ++other) {
        const Chain& outer = objects.triplets[other];
        if (!continues(inner.fit, outer.fit, job.setup.windows)) continue;
        sieve.add({.constituents = {static_cast<std::int32_t>(index), other},
                   .length = 5,
                   .mini_doublets = {inner.mini_doublets[0], inner.mini_doublets[1], outer.mini_doublets[0], outer.mini_doublets[1], outer.mini_doublets[2]}});
      }
    }
    sieve.flush();
  });
  flag_duplicates(job, objects.quintuplets, job.setup.settings.duplicate_quintuplet_hits);
}

}  // namespace driftline::lst
