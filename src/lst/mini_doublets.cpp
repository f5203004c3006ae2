#include <algorithm>

#include "lst/job.hpp"
#include "lst/pruning.hpp"

namespace driftline::lst {
namespace {

/// Everything after inherits this order, whatever that of the input.
void sort_by_position(const Scene& scene, std::vector<Pair>& pairs) {
  std::ranges::sort(pairs, [&](const Pair& a, const Pair& b) {
    if (scene.across[a.inner] != scene.across[b.inner]) return scene.across[a.inner] < scene.across[b.inner];
    const auto end = a.inner != b.inner ? &Pair::inner : &Pair::outer;
    return scene.precedes(scene.hit_index[a.*end], scene.hit_index[b.*end]);
  });
}

}  // namespace

void build_mini_doublets(const Job& job) {
  const Setup& setup = job.setup;
  Workspace& work = job.work;
  std::vector<MiniDoublet>& mini_doublets = work.objects.mini_doublets;
  Scene scene = job.scene();
  job.executor.collect(setup.frames.size(), 1024, mini_doublets, [&](std::size_t first, std::size_t end, auto& found) {
    std::vector<Pair> pairs;
    for (std::size_t module = first; module < end; ++module) {
      const Range anchors = work.hits_in_slot[2 * module];
      const Range partners = work.hits_in_slot[2 * module + 1];
      if (anchors.size() == 0 || partners.size() == 0) continue;
      pairs.clear();
      setup.form.pair_hits(setup.frames[module], work.hits, anchors, partners, setup.windows_from(module), pairs);
      sort_by_position(scene, pairs);
      keep_best(pairs, 0, setup.settings.max_mini_doublets_per_hit, &Pair::inner, &Pair::cost,
                work.pruned.mini_doublets);
      for (const Pair& pair : pairs)
        found.push_back(
            {static_cast<std::int32_t>(module), {work.hits.index[pair.inner], work.hits.index[pair.outer]}});
    }
  });
  work.mini_doublets_in_module.count(setup.frames.size(), mini_doublets, &MiniDoublet::module);
  scene = job.scene();
  work.sites.clear();
  work.crowding.clear();
  for (const MiniDoublet& mini_doublet : mini_doublets) {
    work.sites.push_back(scene.site_of(mini_doublet));
    work.crowding.push_back(scene.crowding_of(mini_doublet.module));
  }
}

}  // namespace driftline::lst
