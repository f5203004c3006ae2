#pragma once

#include "lst/rules/hit.hpp"
#include "lst/rules/mini_doublet.hpp"
#include "lst/stages/stage.hpp"

namespace driftline::lst {

using HitPair = Pair<LocalHitId, LocalHitId>;

/// Offers each anchor the partners in its window.
struct PairHits {
  using Item = HitPair;

  EventColumns event;
  std::size_t* pruned;

  [[nodiscard]] DRIFTLINE_RULE SensorId sensor_of(LocalHitId hit) const {
    return event.sensor_of[event.input_hit[hit]];
  }
  [[nodiscard]] DRIFTLINE_RULE int most(LocalHitId anchor) const {
    return mini_doublets_per_hit(event, module_of(sensor_of(anchor)));
  }
  [[nodiscard]] DRIFTLINE_RULE bool is_better(const HitPair& a, const HitPair& b) const {
    return a.cost != b.cost ? a.cost < b.cost : event.precedes(event.input_hit[a.to], event.input_hit[b.to]);
  }

  template <class Best>
  DRIFTLINE_RULE void operator()(LocalHitId anchor, Best& best) const {
    const ModuleId module = module_of(sensor_of(anchor));
    if (sensor_of(anchor) != anchors_of(module)) return;
    const PartnerWindow<float> window =
        partner_window(event.frames[module], event.across[anchor], event.along[anchor], event.cuts_from(module));
    for (const LocalHitId partner : event.hits_in[partners_of(module)]) {
      if (window.holds(event.across[partner], event.along[partner]))
        best.add({anchor, partner, cost_of(window, event.across[partner])});
    }
  }
};

struct MiniDoubletOrder {
  EventColumns event;

  [[nodiscard]] DRIFTLINE_RULE ModuleId key(const HitPair& pair) const {
    return module_of(event.sensor_of[event.input_hit[pair.from]]);
  }
  [[nodiscard]] DRIFTLINE_RULE bool precedes(const HitPair& a, const HitPair& b) const {
    return mini_doublet_precedes(event, a, b);
  }
};

struct BuildMiniDoublets {
  static constexpr std::string_view name = "mini_doublets";

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    const auto unordered =
        run.template best<MiniDoubletId>(event.input_hit.rows, PairHits{event, &event.counts().pruned.mini_doublets});
    const MiniDoubletOrder order{event};
    event.mini_doublets_in = run.ranges(event.frames.rows, unordered,
                                        [=] DRIFTLINE_HOST_DEVICE(const HitPair& pair) { return order.key(pair); });
    const auto pairs = run.sort_within(unordered, event.mini_doublets_in, order);

    event.mini_doublets = run.template column<Stub>(pairs.rows);
    event.measurements = run.template column<Measurement<float>>(pairs.rows);
    event.surroundings = run.template column<Surroundings<float>>(pairs.rows);
    event.crowding = run.template column<float>(pairs.rows);
    run.for_each(pairs.rows, [=] DRIFTLINE_HOST_DEVICE(MiniDoubletId id) {
      const HitId anchor = event.input_hit[pairs[id].from];
      const Stub stub{module_of(event.sensor_of[anchor]), {anchor, event.input_hit[pairs[id].to]}};
      event.mini_doublets[id] = stub;
      event.measurements[id] = measurement_of(event, stub);
      event.surroundings[id] = event.module_surroundings[stub.module];
      event.crowding[id] = crowding_of(event, stub.module);
    });
  }
};

}  // namespace driftline::lst
