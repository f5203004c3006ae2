#include "lst/reference/steps.hpp"
#include "lst/rules/azimuth_cut.hpp"
#include "lst/rules/mini_doublet.hpp"

namespace driftline::lst::reference {
namespace {

std::vector<HitPair> pairs_in(const Store& event, ModuleId module) {
  const auto is_better = [&](const HitPair& a, const HitPair& b) {
    return a.cost != b.cost ? a.cost < b.cost : event.precedes(event.input_hit[a.to], event.input_hit[b.to]);
  };
  std::vector<HitPair> pairs;
  for (const LocalHitId anchor : event.hits_in[anchors_of(module)]) {
    const PartnerWindow<float> window =
        partner_window(event.frames[module], event.across[anchor], event.along[anchor], event.cuts_from(module));
    std::vector<HitPair> own;
    for (const LocalHitId partner : event.hits_in[partners_of(module)]) {
      if (window.holds(event.across[partner], event.along[partner]))
        own.push_back({anchor, partner, cost_of(window, event.across[partner]), module});
    }
    append(pairs, best_of(own, mini_doublets_per_hit(event, module), event.counts().pruned.mini_doublets, is_better));
  }
  return pairs;
}

std::vector<SegmentRow> segments_from(const Store& event, MiniDoubletId inner, std::span<const PolarStub<int>> stubs) {
  const ModuleId module = event.mini_doublets[inner].module;
  std::vector<SegmentRow> segments;
  for (const Range<ModuleId>& connected : event.successors[module]) {
    for (const MiniDoubletId outer : event.mini_doublets_in[connected]) {
      if (!agree_in_azimuth(stubs[inner.value], stubs[outer.value], event.azimuth_units.shift)) continue;
      const auto [verdict, chord] = link(event.measurements[inner], event.measurements[outer], event.cuts_from(module));
      if (verdict.accepted) segments.push_back({inner, outer, chord, verdict.cost});
    }
  }
  return cheapest_of(segments, event.settings.max_segments_per_mini_doublet, event.counts().pruned.segments);
}

}  // namespace

void pair_hits(Store& event) {
  std::vector<std::vector<HitPair>> by_module;
  for (const ModuleId module : event.frames.rows) by_module.push_back(pairs_in(event, module));
  const auto all = event.keep_lists<ModuleId, Place>(by_module);
  event.hit_pairs = all.items;
  event.hit_pairs_in = all.ranges;
}

void build_mini_doublets(Store& event) {
  std::vector<HitPair> left;
  std::vector<std::uint32_t> counts(bend_classes);
  for (const HitPair& pair : event.hit_pairs.all()) {
    if (!is_left(event, pair, [&](ClaimId id) { return event.claimed.contains(id); })) continue;
    left.push_back(pair);
    ++counts[bend_class_of(pair)];
  }
  const int last = last_bend_class(counts, event.settings, event.counts().pruned.mini_doublets);
  std::vector<std::vector<OrderedPair>> by_module(event.frames.rows.count());
  for (const HitPair& pair : left) {
    if (bend_class_of(pair) <= last) by_module[pair.module.value].push_back(with_fingerprint(event, pair));
  }
  for (std::vector<OrderedPair>& own : by_module)
    std::ranges::sort(own,
                      [&](const OrderedPair& a, const OrderedPair& b) { return mini_doublet_precedes(event, a, b); });

  const auto all = event.keep_lists<ModuleId, MiniDoubletId>(by_module);
  event.mini_doublets_in = all.ranges;
  event.mini_doublets = event.keep<MiniDoubletId>(std::vector<Stub>(all.items.rows.count()));
  event.measurements = event.keep<MiniDoubletId>(std::vector<Measurement<float>>(all.items.rows.count()));
  for (const MiniDoubletId id : all.items.rows) describe_mini_doublet(event, id, all.items[id]);
}

void build_segments(Store& event) {
  std::vector<PolarStub<int>> stubs;
  for (const MiniDoubletId id : event.mini_doublets.rows) {
    const Cuts& cuts = event.cuts_from(event.mini_doublets[id].module);
    stubs.push_back(
        polar_stub_of(event.measurements[id], cuts, cuts.max_impact, cuts.luminous_length, event.azimuth_units));
  }
  std::vector<std::vector<SegmentRow>> by_start;
  for (const MiniDoubletId inner : event.mini_doublets.rows) by_start.push_back(segments_from(event, inner, stubs));
  const auto all = event.keep_lists<MiniDoubletId, SegmentId>(by_start);
  event.segments = all.items;
  event.segments_from = all.ranges;
}

}  // namespace driftline::lst::reference
