#include <algorithm>
#include <tuple>

#include "lst/job.hpp"
#include "lst/pruning.hpp"

namespace driftline::lst {
namespace {

/// Everything after inherits this order, whatever that of the input.
void sort_by_position(const EventColumns& scene, std::vector<Pair>& pairs) {
  std::ranges::sort(pairs, [&](const Pair& a, const Pair& b) {
    if (scene.across[a.inner] != scene.across[b.inner]) return scene.across[a.inner] < scene.across[b.inner];
    const auto end = a.inner != b.inner ? &Pair::inner : &Pair::outer;
    return scene.precedes(scene.hit_index[a.*end], scene.hit_index[b.*end]);
  });
}

/// A stretch of anchors at a time, so that a crowded module's pairs are pruned before they fill the memory.
void pair_best_hits(const EventWork& job, const EventColumns& scene, std::size_t module, std::vector<Pair>& pairs) {
  constexpr std::int32_t stretch = 64;
  const Range anchors = scene.hits_in_slot[2 * module];
  const Range partners = scene.hits_in_slot[2 * module + 1];
  const auto cost_then_position = [&](const Pair& pair) {
    const std::int32_t hit = scene.hit_index[pair.outer];
    return std::tuple(pair.cost, scene.x[hit], scene.y[hit], scene.z[hit]);
  };
  for (std::int32_t first = anchors.first; first < anchors.end && partners.size() > 0; first += stretch) {
    const std::size_t before = pairs.size();
    job.setup.form.pair_hits(scene.frames[module], job.work.hits, {first, std::min(first + stretch, anchors.end)},
                             partners, job.setup.windows_from(module), pairs);
    keep_best(pairs, before, scene.mini_doublets_per_hit(module), &Pair::inner, cost_then_position,
              job.work.pruned.mini_doublets);
  }
}

}  // namespace

void build_mini_doublets(const EventWork& job) {
  const Setup& setup = job.setup;
  Workspace& work = job.work;
  std::vector<MiniDoublet>& mini_doublets = work.objects.mini_doublets;
  EventColumns scene = job.scene();
  job.executor.collect(setup.frames.size(), 1024, mini_doublets, [&](std::size_t first, std::size_t end, auto& found) {
    std::vector<Pair> pairs;
    for (std::size_t module = first; module < end; ++module) {
      pairs.clear();
      pair_best_hits(job, scene, module, pairs);
      sort_by_position(scene, pairs);
      for (const Pair& pair : pairs)
        found.push_back(
            {static_cast<std::int32_t>(module), {work.hits.index[pair.inner], work.hits.index[pair.outer]}});
    }
  });
  work.mini_doublets_in_module.count(setup.frames.size(), mini_doublets, &MiniDoublet::module);
  scene = job.scene();
  work.measurements.clear();
  work.crowding.clear();
  for (const MiniDoublet& mini_doublet : mini_doublets) {
    work.measurements.push_back(scene.measurement_of(mini_doublet));
    work.crowding.push_back(scene.crowding_of(mini_doublet.module));
  }
}

}  // namespace driftline::lst
