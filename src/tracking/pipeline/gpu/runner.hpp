#pragma once

#include <cstddef>

#include "gpu/sort.hpp"
#include "tracking/pipeline/gpu/best_by_warps.hpp"
#include "tracking/pipeline/gpu/selection.hpp"
#include "tracking/pipeline/gpu/sorting.hpp"

namespace driftline::tracking {

/// Gives a functor its typed index, and whatever else a kernel passes.
template <class Id, class Work>
struct ById {
  Work work;

  template <class... Others>
  DRIFTLINE_RULE void operator()(int index, Others&... others) const {
    work(Id{index}, others...);
  }
};

template <class Key, class T>
struct GroupSinkOnGpu {
  const gpu::GroupSink<T>& sink;

  DRIFTLINE_RULE void add(Key key, const T& item) const { sink.add(key.value, item); }
};

template <class Source, class Key, class T, class Emit>
struct EmitByKey {
  Emit emit;

  DRIFTLINE_RULE void operator()(int source, const gpu::GroupSink<T>& untyped) const {
    GroupSinkOnGpu<Key, T> sink{untyped};
    emit(Source{source}, sink);
  }
};

/// Queues each step of pipeline/runner.hpp as kernels of one pass.
class GpuRunner {
 public:
  static constexpr bool settles_in_turn = false;

  template <class T>
  using Sink = gpu::Sink<T>;
  template <class Key, class T>
  using GroupSink = GroupSinkOnGpu<Key, T>;

  explicit GpuRunner(gpu::Pass& pass) : pass_(pass) {}

  template <class T, class Id>
  Column<Id, T> column(Rows<Id> rows) {
    return {pass_.queue.allocate<T>(rows.bound).data(), rows};
  }
  template <class T, class Id>
  Column<Id, T> zeros(Rows<Id> rows) {
    return {pass_.queue.zeros<T>(rows.bound).data(), rows};
  }
  [[nodiscard]] Refusal refusal() const { return {&pass_.status.data()->outcome}; }

  template <class Id, class Work>
  void for_each(Rows<Id> rows, const Work& work) {
    pass_.for_each(count_of(rows), ById<Id, Work>{work});
  }
  template <class Id, class Work>
  void accumulate(Rows<Id> rows, const Work& work) {
    for_each(rows, work);
  }

  template <class T, class Id = Place, class Source, class Emit>
  Groups<Source, T, Id> collect(Rows<Source> sources, const Emit& emit) {
    return groups_of<Source, Id>(gpu::collect<T>(pass_, count_of(sources), ById<Source, Emit>{emit}));
  }
  template <class T, class Id = Place, class Key, class Source, class Emit>
  Groups<Key, T, Id> group(Rows<Key> keys, Rows<Source> sources, const Emit& emit) {
    return groups_of<Key, Id>(
        gpu::group_by_key<T>(pass_, keys.bound, count_of(sources), EmitByKey<Source, Key, T, Emit>{emit}));
  }
  template <class Id, class Source, class Offer>
  Column<Id, typename Offer::Item> best(Rows<Source> sources, const Offer& offer) {
    if constexpr (requires { requires Offer::searches; }) {
      return groups_of<Source, Id>(best_by_warps<Source>(pass_, count_of(sources), offer)).items;
    } else {
      return groups_of<Source, Id>(
                 gpu::collect<typename Offer::Item>(pass_, count_of(sources), KeepBest<Source, Offer>{offer}))
          .items;
    }
  }

  template <class Key, class Id, class T, class KeyOf>
  Ranges<Key, Id> ranges(Rows<Key> keys, Column<Id, T> sorted, const KeyOf& key_of) {
    const auto starts = column<std::uint32_t>(Rows<Key>{keys.bound + 1});
    for_each(starts.rows, FindStart<Key, Id, T, KeyOf>{sorted, key_of, starts});
    return {starts.read_only()};
  }
  template <class Id, class T, class Order>
  Column<Id, T> sort(Column<Id, T> items, const Order& order) {
    const gpu::Keyed by_key =
        gpu::sort_indices(pass_, count_of(items.rows), Order::bits, SortKey<Id, T, Order>{items, order});
    const auto sorted = column<T>(items.rows);
    for_each(items.rows, PlaceAmongTies<Id, T, Order>{items, order, by_key, sorted});
    return sorted;
  }
  template <class Id, class T, class Key, class Order>
  Column<Id, T> sort_within(Column<Id, T> items, Ranges<Key, Id> ranges, const Order& order) {
    const auto sorted = column<T>(items.rows);
    for_each(items.rows, PlaceInRange<Id, T, Key, Order>{items, ranges, order, sorted});
    return sorted;
  }

  template <class Id, class Rule>
  void select(Rows<Id> rows, const Rule& rule) {
    select_on_gpu(pass_, rows, rule);
  }

 protected:
  template <class Id>
  static gpu::Count count_of(Rows<Id> rows) {
    return {rows.bound, rows.exact};
  }
  [[nodiscard]] gpu::Pass& pass() const { return pass_; }

 private:
  template <class Key, class Id, class T>
  static Groups<Key, T, Id> groups_of(const gpu::Stretches<T>& list) {
    return {{list.items.data(), {list.count.bound, list.count.exact}}, {{list.starts.data(), {list.starts.size()}}}};
  }

  gpu::Pass& pass_;
};

}  // namespace driftline::tracking
