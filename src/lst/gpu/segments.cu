#include "core/bisect.hpp"
#include "lst/gpu/best_pairs.hpp"
#include "lst/rules/segment.hpp"

namespace driftline::lst::on_gpu {
namespace {

DRIFTLINE_RULE const Cuts& windows_from(const EventColumns& scene, int module) {
  return sees_displaced(scene.frames[module], scene.settings) ? scene.displaced_cuts : scene.cuts;
}

/// Of a place among the grouped hits.
DRIFTLINE_RULE int slot_at(const EventColumns& scene, int place) {
  return bisect(0, 2 * static_cast<int>(scene.frames.size()),
                [&](int slot) { return scene.hits_in_slot[slot].end <= place; });
}

}  // namespace

void build_mini_doublets(Work& work) {
  gpu::Pass& pass = work.pass;
  const EventColumns hits = work.scene;
  const auto pairs = best_pairs(work, {static_cast<int>(hits.x.size())}, hits.settings.max_mini_doublets_per_hit,
                                &Pruned::mini_doublets, [=] DRIFTLINE_HOST_DEVICE(int anchor, BestPairs& best) {
                                  const int slot = slot_at(hits, anchor);
                                  if (slot % 2 != 0) return;
                                  best.limit_to(hits.mini_doublets_per_hit(slot / 2));
                                  const PartnerWindow<float> window =
                                      partner_window(hits.frames[slot / 2], hits.across[anchor], hits.along[anchor],
                                                     windows_from(hits, slot / 2));
                                  const Range partners = hits.hits_in_slot[slot + 1];
                                  for (int partner = partners.first; partner < partners.end; ++partner) {
                                    if (window.holds(hits.across[partner], hits.along[partner]))
                                      best.add({anchor, partner, cost_of(window, hits.across[partner])});
                                  }
                                });
  const auto starts = pass.queue.allocate<std::uint32_t>(hits.frames.size() + 1);
  pass.for_each({starts.size()}, [=] DRIFTLINE_HOST_DEVICE(int module) {
    starts[module] = pairs.starts[hits.hits_in_slot.starts[std::size_t{2} * module]];
  });
  work.scene.mini_doublets_in_module = {starts.view()};

  const EventColumns scene = work.scene;
  const List<MiniDoublet> mini_doublets = work.mini_doublets = pass.list<MiniDoublet>(pairs.count);
  const auto measurements = pass.list<Measurement<float>>(pairs.count);
  const auto crowding = pass.list<float>(pairs.count);
  pass.for_each(pairs.count, [=] DRIFTLINE_HOST_DEVICE(int index) {
    const Pair pair = pairs[index];
    const MiniDoublet own{slot_at(scene, pair.inner) / 2, {scene.hit_index[pair.inner], scene.hit_index[pair.outer]}};
    mini_doublets[index] = own;
    measurements[index] = scene.measurement_of(own);
    crowding[index] = scene.crowding_of(own.module);
  });
  work.scene.mini_doublets = mini_doublets.items.view();
  work.scene.measurements = measurements.items.view();
  work.scene.crowding = crowding.items.view();
}

void build_segments(Work& work) {
  const gpu::Pass& pass = work.pass;
  const EventColumns scene = work.scene;
  const auto sketches = pass.list<Preselection<float>>(work.mini_doublets.count);
  pass.for_each(sketches.count, [=] DRIFTLINE_HOST_DEVICE(int index) {
    sketches[index] = preselection_of(scene.measurements[index], scene.displaced_cuts);
  });
  const Span<const Range> successors = work.tables.successors;
  const Ranges successors_of = work.tables.successors_of;
  // Neighbouring threads have the same module, and so read the same sketches at the same time.
  const auto pairs = best_pairs(
      work, sketches.count, scene.settings.max_segments_per_mini_doublet, &Pruned::segments,
      [=] DRIFTLINE_HOST_DEVICE(int inner, BestPairs& best) {
        const int module = scene.mini_doublets[inner].module;
        const Cuts& cuts = windows_from(scene, module);
        const Preselection<float> own = sketches[inner];
        const CotWindow<float> outlook = cot_window_from(own.position, cuts);
        for (int stretch = successors_of[module].first; stretch < successors_of[module].end; ++stretch) {
          const int end = scene.mini_doublets_in_module[successors[stretch].end - 1].end;
          for (int outer = scene.mini_doublets_in_module[successors[stretch].first].first; outer < end; ++outer) {
            if (!may_link(own, outlook, sketches[outer], cuts)) continue;
            const Verdict<float> verdict = link(scene.measurements[inner], scene.measurements[outer], cuts).verdict;
            if (verdict.accepted) best.add({inner, outer, verdict.cost});
          }
        }
      });
  const List<Segment> segments = work.segments = pass.list<Segment>(pairs.count);
  pass.for_each(pairs.count, [=] DRIFTLINE_HOST_DEVICE(int index) {
    const Pair pair = pairs[index];
    const Cuts& cuts = windows_from(scene, scene.mini_doublets[pair.inner].module);
    segments[index] = {pair.inner, pair.outer,
                       link(scene.measurements[pair.inner], scene.measurements[pair.outer], cuts).chord, pair.cost};
  });
  work.segments_from = {pairs.starts.view()};
}

}  // namespace driftline::lst::on_gpu
