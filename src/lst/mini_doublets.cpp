#include <algorithm>

#include "lst/job.hpp"
#include "lst/pruning.hpp"

namespace driftline::lst {
namespace {

/// Everything after inherits this order, whatever that of the input.
void sort_by_position(const Job& job, std::vector<Pair>& pairs) {
  const LocalHits& hits = job.work.hits;
  std::ranges::sort(pairs, [&](const Pair& a, const Pair& b) {
    if (hits.across[a.inner] != hits.across[b.inner]) return hits.across[a.inner] < hits.across[b.inner];
    const auto key = [&](const Pair& pair) {
      return std::tuple(canonical_key(job.event, hits.index[pair.inner]),
                        canonical_key(job.event, hits.index[pair.outer]));
    };
    return key(a) < key(b);
  });
}

}  // namespace

Site<float> site_of(const Job& job, const Crossing& crossing) {
  constexpr float unknown_slope = 1e4;
  const ModuleFrame& frame = job.setup.frames[crossing.module];
  const int sensor = crossing.hits[0] < 0 ? 1 : 0;
  Site<float> site{position_of(job.event, crossing.hits[sensor]),
                   frame.across,
                   frame.along,
                   0,
                   frame.across_variance[sensor],
                   frame.along_variance[sensor],
                   unknown_slope};
  if (sensor == 0 && crossing.hits[1] >= 0) {
    site.slope = dot(position_of(job.event, crossing.hits[1]) - site.position, frame.across) / frame.step;
    site.slope_variance = squared(frame.pair_error / frame.step);
  }
  return site;
}

void build_mini_doublets(const Job& job) {
  const Setup& setup = job.setup;
  Workspace& work = job.work;
  std::vector<MiniDoublet>& mini_doublets = work.objects.mini_doublets;
  job.executor.collect(setup.frames.size(), 1024, mini_doublets, [&](std::size_t first, std::size_t end, auto& found) {
    std::vector<Pair> pairs;
    for (std::size_t module = first; module < end; ++module) {
      const Range anchors = work.hits_in_slot[2 * module];
      const Range partners = work.hits_in_slot[2 * module + 1];
      if (anchors.size() == 0 || partners.size() == 0) continue;
      pairs.clear();
      setup.form.pair_hits(setup.frames[module], work.hits, anchors, partners, setup.windows_from(module), pairs);
      sort_by_position(job, pairs);
      keep_best(pairs, 0, setup.settings.max_mini_doublets_per_hit, &Pair::inner, &Pair::cost,
                work.pruned.mini_doublets);
      for (const Pair& pair : pairs)
        found.push_back(
            {static_cast<std::int32_t>(module), {work.hits.index[pair.inner], work.hits.index[pair.outer]}});
    }
  });
  work.mini_doublets_in_module.count(setup.frames.size(), mini_doublets, &MiniDoublet::module);
  work.sites.clear();
  work.crowding.clear();
  for (const MiniDoublet& mini_doublet : mini_doublets) {
    work.sites.push_back(site_of(job, mini_doublet));
    work.crowding.push_back(rough_log2(to_float(work.mini_doublets_in_module[mini_doublet.module].size())));
  }
}

}  // namespace driftline::lst
