#include "lst/reference/steps.hpp"
#include "lst/rules/hit.hpp"
#include "lst/rules/mini_doublet.hpp"
#include "lst/rules/segment.hpp"

namespace driftline::lst::reference {
namespace {

struct TwoHits {
  LocalHitId from;
  LocalHitId to;
  float cost;
};

std::vector<Stub> mini_doublets_in(const Store& event, ModuleId module) {
  const auto is_better = [&](const TwoHits& a, const TwoHits& b) {
    return a.cost != b.cost ? a.cost < b.cost : event.precedes(event.input_hit[a.to], event.input_hit[b.to]);
  };
  std::vector<TwoHits> pairs;
  for (const LocalHitId anchor : event.hits_in[anchors_of(module)]) {
    const PartnerWindow<float> window =
        partner_window(event.frames[module], event.across[anchor], event.along[anchor], event.cuts_from(module));
    std::vector<TwoHits> own;
    for (const LocalHitId partner : event.hits_in[partners_of(module)]) {
      if (window.holds(event.across[partner], event.along[partner]))
        own.push_back({anchor, partner, cost_of(window, event.across[partner])});
    }
    append(pairs, best_of(own, mini_doublets_per_hit(event, module), event.counts().pruned.mini_doublets, is_better));
  }
  std::ranges::sort(pairs, [&](const TwoHits& a, const TwoHits& b) { return mini_doublet_precedes(event, a, b); });
  std::vector<Stub> stubs(pairs.size());
  std::ranges::transform(pairs, stubs.begin(), [&](const TwoHits& pair) {
    return Stub{module, {event.input_hit[pair.from], event.input_hit[pair.to]}};
  });
  return stubs;
}

std::vector<SegmentRow> segments_from(const Store& event, MiniDoubletId inner) {
  const ModuleId module = event.mini_doublets[inner].module;
  std::vector<SegmentRow> segments;
  for (const Range<ModuleId>& connected : event.successors[module]) {
    for (const MiniDoubletId outer : event.mini_doublets_in[connected]) {
      const auto [verdict, chord] = link(event.measurements[inner], event.measurements[outer], event.cuts_from(module));
      if (verdict.accepted) segments.push_back({inner, outer, chord, verdict.cost});
    }
  }
  return cheapest_of(segments, event.settings.max_segments_per_mini_doublet, event.counts().pruned.segments);
}

}  // namespace

void build_mini_doublets(Store& event) {
  std::vector<std::vector<Stub>> by_module;
  for (const ModuleId module : event.frames.rows) by_module.push_back(mini_doublets_in(event, module));
  const auto all = event.keep_lists<ModuleId, MiniDoubletId>(by_module);
  event.mini_doublets = all.items;
  event.mini_doublets_in = all.ranges;
  std::vector<Measurement<float>> measurements;
  std::vector<Surroundings<float>> surroundings;
  std::vector<float> crowding;
  for (const Stub& stub : event.mini_doublets.all()) {
    measurements.push_back(measurement_of(event, stub));
    surroundings.push_back(event.module_surroundings[stub.module]);
    crowding.push_back(crowding_of(event, stub.module));
  }
  event.measurements = event.keep<MiniDoubletId>(std::move(measurements));
  event.surroundings = event.keep<MiniDoubletId>(std::move(surroundings));
  event.crowding = event.keep<MiniDoubletId>(std::move(crowding));
}

void build_segments(Store& event) {
  std::vector<std::vector<SegmentRow>> by_start;
  for (const MiniDoubletId inner : event.mini_doublets.rows) by_start.push_back(segments_from(event, inner));
  const auto all = event.keep_lists<MiniDoubletId, SegmentId>(by_start);
  event.segments = all.items;
  event.segments_from = all.ranges;
}

}  // namespace driftline::lst::reference
