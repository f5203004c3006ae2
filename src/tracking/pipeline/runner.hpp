#pragma once

// A stage is a template over a runner, which owns an event's memory and decides how work is spread. Stages hand it
// functors, and never read a column themselves: on a GPU the steps below are only queued.
//
//   column<T>(rows), zeros<T>(rows)
//   for_each(rows, f)              f(id), side by side
//   accumulate(rows, f)            the same for an f that uses gpu/atomics.hpp
//   collect<T>(rows, emit)         what emit(id, Sink&) adds, in a group for each id
//   group<T>(keys, rows, emit)     what emit(id, GroupSink&) adds, in a group for each key and in no set order
//   best<Id>(rows, offer)          the best of what each id is offered, by `from` and then `to`
//   ranges(keys, column, key_of)   of a column that is sorted by key_of(item)
//   sort(column, order)            by the upper Order::bits of order.key(item), then by order.precedes(a, b) if it has
//                                  that, and else as they were
//   sort_within(column, ranges, order)   by order.precedes(a, b), within the range of order.key(item). That must look
//                                  first at the 32 bits of order.second_key(item)
//   select(rows, rule)             greedy selection: the best first, each unless those accepted before beat it
//   refusal()                      a flag that any functor may raise to end the event
//
// collect, group and best may call their functor twice, and it must add the same both times.
//
// An offer has the type Item, with the members `from` and `to`, and: operator()(from, best), which calls
// best.add(item); most(from); is_better(a, b), a total order; and `pruned`, which points to the count of those left
// out. One with long lists to go through sets `searches`, and makes all its offers in one search(); see search.hpp.
//
// A rule of select has: keys(), the things that objects can hold; for_each_key(id, visit), those that one holds;
// priority(id), lower first, with ties going to the earlier; is_beaten(id, rivals), which may ask
// rivals.any_on(key, test) whether test(rival) holds for a better, accepted holder of that key, and which more rivals
// never make false; `one_rival_suffices`, if no rivals beat it together that do not alone; prefetch(id); and
// settle(id, accepted), which comes before the next is_beaten() if Runner::settles_in_turn, and else after the last.
// With `has_costly_test` a GPU tries a key's holders side by side.

#include <array>

#include "driftline/error.hpp"
#include "gpu/pass.hpp"
#include "tracking/detector/direction_grid.hpp"

namespace driftline::tracking {

template <class Runner, class T>
using Sink = Runner::template Sink<T>;
template <class Runner, class Key, class T>
using GroupSink = Runner::template GroupSink<Key, T>;

struct Refusal {
  gpu::Outcome* outcome;

  DRIFTLINE_RULE void raise() const { gpu::post(*outcome, gpu::Outcome::refused); }
};

/// Two objects that may belong together.
template <class From, class To>
struct Pair {
  From from;
  To to;
  float cost;
};

/// The usual part of an offer: each source keeps those of least cost, and the earlier wins a tie.
template <class Offered>
struct Cheapest {
  using Item = Offered;

  int limit;
  std::size_t* pruned;

  [[nodiscard]] DRIFTLINE_RULE int most(decltype(Item::from) /*source*/) const { return limit; }
  DRIFTLINE_RULE static bool is_better(const Item& a, const Item& b) {
    return a.cost != b.cost ? a.cost < b.cost : a.to < b.to;
  }
};

/// Several lists one after the other, each with its unused room, so that one step can serve them all.
template <std::size_t Count>
struct JoinedRows {
  std::array<Rows<Place>, Count> lists{};

  [[nodiscard]] Rows<Place> all() const {
    int bound = 0;
    for (const Rows<Place>& rows : lists) bound += rows.bound;
    return {bound};
  }

  /// Calls visit(list, index in it) if an object is at that place.
  template <class Visit>
  DRIFTLINE_RULE void at(Place place, Visit visit) const {
    std::size_t list = 0;
    while (place.value >= lists[list].bound) place.value -= lists[list++].bound;
    if (place.value < lists[list].count()) visit(list, place.value);
  }
};

/// An object's priority above its index, by which select() orders.
template <class Id>
struct Rank {
  static constexpr int index_bits = 28;  ///< A priority has the other 36.

  DRIFTLINE_RULE static std::uint64_t of(std::uint64_t priority, Id id) {
    DRIFTLINE_EXPECT(priority >> (64 - index_bits) == 0);
    return priority << index_bits | static_cast<std::uint32_t>(id.value);
  }
  DRIFTLINE_RULE static Id id_in(std::uint64_t rank) { return Id::at(rank & ((1U << index_bits) - 1)); }

  static void require_room_for(Rows<Id> rows) {
    if (rows.bound >> index_bits != 0)
      throw InputError("it makes over 268 million objects of one kind; lower the max_*_per_* settings");
  }
};

template <class Order, class T>
concept BreaksTies = requires(const Order& order, const T& item) { order.precedes(item, item); };

template <class Id, class Choose>
struct AddHeading {
  DirectionCells cells;
  Choose choose;

  template <class AnySink>
  DRIFTLINE_RULE void operator()(Id id, AnySink& sink) const {
    if (!choose.takes(id)) return;
    const Direction direction = choose.direction_of(id);
    sink.add(cells.cell_of(direction), {direction, id});
  }
};

/// Of the objects for which choose.takes(id), by choose.direction_of(id).
template <class Runner, class Id, class Choose>
DirectionGrid<Id> grid_of(Runner& run, Rows<Id> rows, const Choose& choose) {
  const DirectionCells cells = DirectionCells::shaped_for(rows.bound);
  return {cells, run.template group<Heading<Id>>(cells.all(), rows, AddHeading<Id, Choose>{cells, choose})};
}

}  // namespace driftline::tracking
