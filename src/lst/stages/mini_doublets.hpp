#pragma once

#include "lst/rules/hit.hpp"
#include "lst/rules/mini_doublet.hpp"
#include "lst/stages/ambiguity.hpp"

namespace driftline::lst {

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
        best.add({anchor, partner, cost_of(window, event.across[partner]), module});
    }
  }
};

struct MiniDoubletOrder {
  EventColumns event;

  DRIFTLINE_RULE static ModuleId key(const OrderedPair& pair) { return pair.module; }
  DRIFTLINE_RULE static std::uint32_t second_key(const OrderedPair& pair) { return pair.fingerprint; }
  [[nodiscard]] DRIFTLINE_RULE bool precedes(const OrderedPair& a, const OrderedPair& b) const {
    return mini_doublet_precedes(event, a, b);
  }
};

struct ModuleOf {
  template <class Item>
  DRIFTLINE_RULE ModuleId operator()(const Item& item) const {
    return item.module;
  }
};

/// All of them, since how many a module has tells how crowded it is.
struct BuildHitPairs {
  static constexpr std::string_view name = "hit_pairs";

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    event.hit_pairs =
        run.template best<Place>(event.input_hit.rows, PairHits{event, &event.counts().pruned.mini_doublets});
    event.hit_pairs_in = run.ranges(event.frames.rows, event.hit_pairs, ModuleOf{});
  }
};

/// One value, or none if the event has too few pairs to need it.
template <class Runner>
Column<Place, int> find_last_bend_class(Runner& run, const EventColumns& event) {
  if (event.hit_pairs.rows.bound <= event.settings.max_mini_doublets_per_event) return {};
  const auto counts = run.template zeros<std::uint32_t>(Rows<Place>{bend_classes});
  run.accumulate(event.hit_pairs.rows, [=] DRIFTLINE_HOST_DEVICE(Place id) {
    const HitPair& pair = event.hit_pairs[id];
    if (is_left(event, pair, IsClaimed{event.claims})) gpu::atomic_add(counts[Place{bend_class_of(pair)}], 1U);
  });
  const auto last = run.template column<int>(Rows<Place>{1});
  run.for_each(last.rows, [=] DRIFTLINE_HOST_DEVICE(Place id) {
    last[id] = last_bend_class(counts.all(), event.settings, event.counts().pruned.mini_doublets);
  });
  return last;
}

struct BuildMiniDoublets {
  static constexpr std::string_view name = "mini_doublets";

  template <class Runner>
  void operator()(Runner& run, EventColumns& event) const {
    const Column<Place, int> last_bend = find_last_bend_class(run, event);
    const auto take_left = [=] DRIFTLINE_HOST_DEVICE(Place id, Sink<Runner, OrderedPair> & sink) {
      const HitPair& pair = event.hit_pairs[id];
      if (last_bend.rows.bound > 0 && bend_class_of(pair) > last_bend[Place{0}]) return;
      if (is_left(event, pair, IsClaimed{event.claims})) sink.add(with_fingerprint(event, pair));
    };
    const auto unordered = run.template collect<OrderedPair, MiniDoubletId>(event.hit_pairs.rows, take_left).items;
    event.mini_doublets_in = run.ranges(event.frames.rows, unordered, ModuleOf{});
    const auto pairs = run.sort_within(unordered, event.mini_doublets_in, MiniDoubletOrder{event});

    event.mini_doublets = run.template column<Stub>(pairs.rows);
    event.measurements = run.template column<Measurement<float>>(pairs.rows);
    run.for_each(pairs.rows,
                 [=] DRIFTLINE_HOST_DEVICE(MiniDoubletId id) { describe_mini_doublet(event, id, pairs[id]); });
  }
};

}  // namespace driftline::lst
