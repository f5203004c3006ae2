#pragma once

#include <numeric>

#include "core/arena.hpp"
#include "core/shared_threads.hpp"
#include "tracking/pipeline/cpu/best.hpp"
#include "tracking/pipeline/cpu/list_store.hpp"
#include "tracking/pipeline/cpu/selection.hpp"

namespace driftline::tracking {

/// What a CpuRunner keeps from event to event.
struct CpuMemory {
  Arena columns;
  ListStore lists;
  SelectionOnCpu selection;
  std::vector<std::uint64_t> sort_keys;
};

/// Thrown by the step after the one that raised a Refusal.
struct Refused : std::exception {};

/// Takes each step of pipeline/runner.hpp at once.
class CpuRunner {
 public:
  /// column() and zeros() have this many values more than rows, so that kernels can read whole vectors.
  static constexpr int slack = 16;

  static constexpr bool settles_in_turn = true;

  template <class T>
  struct Sink {
    std::vector<T>& items;

    void add(const T& item) const { items.push_back(item); }
  };

  template <class Key, class T>
  struct GroupSink {
    std::uint32_t* next;
    T* items;  ///< None while they are counted.

    void add(Key key, const T& item) const {
      const std::uint32_t place = next[key.value]++;
      if (items != nullptr) items[place] = item;
    }
  };

  CpuRunner(CpuMemory& memory, const SharedThreads& threads) : memory_(memory), threads_(threads) {
    memory.columns.rewind();
    memory.lists.rewind();
  }

  template <class T, class Id>
  Column<Id, T> column(Rows<Id> rows) {
    return {memory_.columns.take<T>(rows.bound + slack), rows};
  }
  template <class T, class Id>
  Column<Id, T> zeros(Rows<Id> rows) {
    const auto values = column<T>(rows);
    std::fill_n(values.data, rows.bound + slack, T{});
    return values;
  }
  Refusal refusal() { return {&outcome_}; }

  template <class Id, class Work>
  void for_each(Rows<Id> rows, const Work& work) {
    for_each_part(rows, [&](Range<Id> part) { work_on(part, work); });
  }
  template <class Id, class Work>
  void accumulate(Rows<Id> rows, const Work& work) {
    work_on(Range<Id>{rows.begin(), rows.end()}, work);
    end_if_refused();
  }

  template <class T, class Id = Place, class Source, class Emit>
  Groups<Source, T, Id> collect(Rows<Source> sources, const Emit& emit) {
    const auto starts = column<std::uint32_t>(Rows<Source>{sources.bound + 1});
    Sink<T> sink{list<T>()};
    sink.items.clear();
    starts[sources.begin()] = 0;
    accumulate(sources, [&](Source source) {
      emit(source, sink);
      starts[source + 1] = sink.items.size();
    });
    return {column_of<Id>(sink.items), {starts.read_only()}};
  }

  template <class T, class Id = Place, class Key, class Source, class Emit>
  Groups<Key, T, Id> group(Rows<Key> keys, Rows<Source> sources, const Emit& emit) {
    // A group's counter is the start of the next, which is where filling leaves it.
    const auto starts = zeros<std::uint32_t>(Rows<Key>{keys.bound + 2});
    const auto add_all = [&](GroupSink<Key, T> sink) {
      accumulate(sources, [&](Source source) { emit(source, sink); });
    };
    add_all({starts.data + 2, nullptr});
    std::partial_sum(starts.data, starts.data + starts.rows.bound, starts.data);
    const auto items = column<T>(Rows<Id>{static_cast<int>(starts.all().back())});
    add_all({starts.data + 1, items.data});
    return {items, {starts.read_only()}};
  }

  /// best(), where offer_each(sources, best) does what offer_one_by_one() would.
  template <class Id, class Source, class Offer, class OfferEach>
  Column<Id, typename Offer::Item> best_by(Rows<Source> sources, const Offer& offer, OfferEach offer_each) {
    auto& items = list<typename Offer::Item>();
    threads().collect(sources.bound, grain, items, [&](std::size_t first, std::size_t end, auto& found) {
      BestOnCpu<Offer> kept(offer, found);
      offer_each(Range<Source>{Source::at(first), Source::at(end)}, kept);
    });
    return column_of<Id>(items);
  }

  template <class Key, class Id, class T, class KeyOf>
  Ranges<Key, Id> ranges(Rows<Key> keys, Column<Id, T> sorted, const KeyOf& key_of) {
    const auto starts = zeros<std::uint32_t>(Rows<Key>{keys.bound + 1});
    for (const T& item : sorted.all()) ++starts[key_of(item) + 1];
    std::partial_sum(starts.data, starts.data + starts.rows.bound, starts.data);
    return {starts.read_only()};
  }

  /// By the keys' upper halves in vectors, which leaves few ties to compare.
  template <class Id, class T, class Order>
  Column<Id, T> sort(Column<Id, T> items, const Order& order) {
    std::vector<std::uint64_t>& keys = memory_.sort_keys;
    keys.resize(items.rows.bound);
    for (const Id id : items.rows) keys[id.value] = order.key(items[id]) >> 32 << 32 | id.value;
    hwy::VQSort(keys.data(), keys.size(), hwy::SortAscending{});
    const auto item_of = [&](std::uint64_t key) -> const T& { return items[Id::at(key & UINT32_MAX)]; };
    const auto precedes = [&](std::uint64_t a, std::uint64_t b) {
      if (order.key(item_of(a)) != order.key(item_of(b))) return order.key(item_of(a)) < order.key(item_of(b));
      if constexpr (BreaksTies<Order, T>) return order.precedes(item_of(a), item_of(b));
      return a < b;
    };
    for (auto first = keys.begin(), end = first; first != keys.end(); first = end) {
      end = std::find_if(first + 1, keys.end(), [&](std::uint64_t key) { return key >> 32 != *first >> 32; });
      if (end - first > 1) std::sort(first, end, precedes);
    }
    const auto sorted = column<T>(items.rows);
    std::ranges::transform(keys, sorted.data, item_of);
    return sorted;
  }

  template <class Id, class T, class Key, class Order>
  Column<Id, T> sort_within(Column<Id, T> items, Ranges<Key, Id> ranges, const Order& order) {
    return sort(items,
                ByBothKeys<T, Order>{order, std::countl_zero(static_cast<std::uint32_t>(ranges.starts.rows.bound))});
  }

  template <class Id, class Rule>
  void select(Rows<Id> rows, const Rule& rule) {
    memory_.selection.run(rows, rule);
  }

 protected:
  static constexpr std::size_t grain = 1024;

  [[nodiscard]] const Executor& threads() const { return threads_.for_a_step(); }
  template <class T, class List = std::vector<T>>
  List& list() {
    return memory_.lists.take<List>();
  }

  template <class Id, class Work>
  void for_each_part(Rows<Id> rows, const Work& work) {
    const std::size_t count = rows.bound;
    threads().for_each((count + grain - 1) / grain, [&](std::size_t part) {
      work(Range<Id>{Id::at(part * grain), Id::at(std::min(count, (part + 1) * grain))});
    });
    end_if_refused();
  }

  void end_if_refused() const {
    if (outcome_ == gpu::Outcome::refused) throw Refused();
  }

 private:
  /// With as much of the second in the upper half as the first leaves room for.
  template <class T, class Order>
  struct ByBothKeys {
    const Order& order;
    int spare_bits;

    [[nodiscard]] std::uint64_t key(const T& item) const {
      return (static_cast<std::uint64_t>(order.key(item).value) << 32 | order.second_key(item)) << spare_bits;
    }
    [[nodiscard]] bool precedes(const T& a, const T& b) const { return order.precedes(a, b); }
  };

  /// On a copy, which the compiler knows that no store changes.
  template <class Id, class Work>
  static void work_on(Range<Id> part, const Work work) {  // NOLINT(performance-unnecessary-value-param)
    for (const Id id : part) work(id);
  }

  CpuMemory& memory_;
  const SharedThreads& threads_;
  gpu::Outcome outcome_ = gpu::Outcome::complete;
};

}  // namespace driftline::tracking
