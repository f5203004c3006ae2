#pragma once

#include "silicon/rules/event_columns.hpp"

namespace driftline::silicon {

/// The hits that each lane is known to have, in the order in which it meets them.
template <class L>
struct Itinerary {
  using Set = L::Set;

  L::template Each<HitList> lists;
  L::template Each<int> done{};
  EachHit<L> next{};

  /// Those of `lanes` that have a hit left, which is then their `next`.
  DRIFTLINE_RULE Set bound(Set lanes) {
    Set left;
    for (const int lane : lanes) {
      left.add(lane, done[lane] < lists[lane].count);
      if (left.has(lane)) next[lane] = lists[lane].ids[done[lane]];
    }
    return left;
  }

  /// Those of `lanes` whose next hit is in the layer where they are. It counts as done.
  DRIFTLINE_RULE Set take_next(const EventColumns& event, Set lanes, const LayerId* layers) {
    Set here;
    for (const int lane : bound(lanes)) {
      here.add(lane, event.layer_of(next[lane]) == layers[lane]);
      done[lane] += here.has(lane) ? 1 : 0;
    }
    return here;
  }
};

}  // namespace driftline::silicon
