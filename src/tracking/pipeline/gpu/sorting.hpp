#pragma once

// Kernels that put each item in its place by counting those before it, among the few that a key leaves tied.

#include "core/bisect.hpp"
#include "tracking/pipeline/runner.hpp"

namespace driftline::tracking {

template <class Id, class T, class Order>
struct SortKey {
  Column<Id, T> items;
  Order order;

  DRIFTLINE_RULE std::uint64_t operator()(int index) const { return order.key(items[Id{index}]) >> (64 - Order::bits); }
};

template <class Id, class T, class Order>
struct PlaceAmongTies {
  Column<Id, T> items;
  Order order;
  gpu::Keyed by_key;
  Column<Id, T> sorted;

  [[nodiscard]] DRIFTLINE_RULE const T& item_at(int place) const { return items[Id::at(by_key.values[place])]; }

  DRIFTLINE_RULE void operator()(Id id) const {
    if constexpr (BreaksTies<Order, T>) {
      const std::uint64_t key = by_key.keys[id.value];
      int place = id.value;
      while (place > 0 && by_key.keys[place - 1] == key) --place;
      for (int other = place; other < items.rows.count() && by_key.keys[other] == key; ++other)
        place += other != id.value && order.precedes(item_at(other), item_at(id.value)) ? 1 : 0;
      sorted[Id{place}] = item_at(id.value);
    } else {
      sorted[id] = item_at(id.value);
    }
  }
};

template <class Id, class T, class Key, class Order>
struct PlaceInRange {
  Column<Id, T> items;
  Ranges<Key, Id> ranges;
  Order order;
  Column<Id, T> sorted;

  DRIFTLINE_RULE void operator()(Id id) const {
    const T own = items[id];
    const Range<Id> range = ranges[order.key(own)];
    Id place = range.first;
    for (const Id other : range) place = place + (other != id && order.precedes(items[other], own) ? 1 : 0);
    sorted[place] = own;
  }
};

template <class Key, class Id, class T, class KeyOf>
struct FindStart {
  Column<Id, T> sorted;
  KeyOf key_of;
  Column<Key, std::uint32_t> starts;

  DRIFTLINE_RULE void operator()(Key key) const {
    starts[key] = bisect(0, sorted.rows.count(), [&](int place) { return key_of(sorted[Id{place}]) < key; });
  }
};

}  // namespace driftline::tracking
