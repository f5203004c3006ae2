#pragma once

// Count, scan, fill. One functor does both the counting and the filling, and must add the same items each time.

#include "gpu/pass.hpp"

namespace driftline::gpu {

/// While items are being counted it has no room.
template <class T>
struct Sink {
  Span<T> room;
  int count = 0;

  DRIFTLINE_RULE void add(const T& item) {
    if (!room.empty()) room[count] = item;
    ++count;
  }
};

/// A list in stretches.
template <class T>
struct Stretches : List<T> {
  Span<std::uint32_t> starts;

  [[nodiscard]] DRIFTLINE_RULE int first_of(int stretch) const { return static_cast<int>(starts[stretch]); }
  [[nodiscard]] DRIFTLINE_RULE Span<T> of(int stretch) const {
    return this->items.part(starts[stretch], starts[stretch + 1] - starts[stretch]);
  }
};

template <class T, class Emit>
struct CollectFrom {
  Emit emit;
  Stretches<T> list;
  Room room;
  bool filling;

  DRIFTLINE_RULE void operator()(int source) const {
    if (filling && (!room.suffices(source) || list.of(source).empty())) return;
    Sink<T> sink{filling ? list.of(source) : Span<T>{}};
    emit(source, sink);
    if (!filling) list.starts[source] = sink.count;
  }
};

/// What emit(source, Sink<T>&) adds, source after source. There is a stretch for each.
template <class T, class Emit>
Stretches<T> collect(Pass& pass, const Count& sources, const Emit& emit) {
  Stretches<T> list{{}, pass.queue.zeros<std::uint32_t>(sources.bound + 1)};
  pass.for_each(sources, CollectFrom<T, Emit>{emit, list, {}, false});
  pass.queue.scan(list.starts);
  const Room room = pass.room_for(list.starts);
  list = {pass.list<T>(room.count), list.starts};
  pass.for_each(sources, CollectFrom<T, Emit>{emit, list, room, true});
  return list;
}

template <class T>
struct GroupSink {
  Stretches<T> groups;
  bool filling;

  /// A group's counter is the start of the next, which is where filling leaves it.
  DRIFTLINE_RULE void add(int key, const T& item) const {
    const std::uint32_t place = atomic_add(groups.starts[key + 1], 1);
    if (filling) groups[place] = item;
  }
};

template <class T, class Emit>
struct GroupFrom {
  Emit emit;
  GroupSink<T> sink;
  Room room;

  DRIFTLINE_RULE void operator()(int source) const {
    if (!sink.filling || room.suffices(source)) emit(source, sink);
  }
};

/// What emit(source, const GroupSink<T>&) adds, in a stretch for each key. The order within a stretch differs from run
/// to run, so no result may depend on it.
template <class T, class Emit>
Stretches<T> group_by_key(Pass& pass, int keys, const Count& sources, const Emit& emit) {
  Stretches<T> groups{{}, pass.queue.zeros<std::uint32_t>(keys + 2)};
  pass.for_each(sources, GroupFrom<T, Emit>{emit, {groups, false}, {}});
  pass.queue.scan(groups.starts);
  const Room room = pass.room_for(groups.starts);
  groups = {pass.list<T>(room.count), groups.starts};
  pass.for_each(sources, GroupFrom<T, Emit>{emit, {groups, true}, room});
  return groups;
}

}  // namespace driftline::gpu
