#pragma once

// Who works on one object: a thread, or a whole warp. The warp's threads all run the object's code, and part ways only
// to search a list. A rule sees either as one lane.

#include "core/passing.hpp"
#include "gpu/warp.hpp"

namespace driftline::gpu {

struct OneThread : OneLane {
  static constexpr bool is_team = true;

  /// Calls visit(place, value) in order for the places whose probe passes, until that returns true. A probe may run
  /// before the visits to earlier places.
  template <class Id, class Probe, class Visit>
  [[nodiscard]] DRIFTLINE_RULE static bool any_passing(Range<Id> places, const Probe& probe, const Visit& visit) {
    for (Id place = places.first; place < places.stop; ++place) {
      if (const auto probed = probe(place); probed.passes && visit(place, probed.value)) return true;
    }
    return false;
  }
  template <class Work>
  DRIFTLINE_RULE static void once(const Work& work) {
    work();
  }
  /// For memory that others may be changing: the whole team gets one reading.
  template <class Read>
  [[nodiscard]] DRIFTLINE_RULE static auto agree_on(const Read& read) {
    return read();
  }
  /// A phase of the block, with a team for each item.
  template <int Threads, class Work>
  DRIFTLINE_RULE static void for_each(const Block<Threads>& block, int items, const Work& work) {
    block.for_each(items, work);
  }
};

struct WholeWarp : OneLane {
  static constexpr bool is_team = true;
  using Threads = Warp;

  template <class Id, class Probe, class Visit>
  [[nodiscard]] DRIFTLINE_RULE static bool any_passing(Range<Id> places, const Probe& probe, const Visit& visit) {
    for (Id first = places.first; first < places.stop; first = first + Warp::width()) {
      Warp::Own<decltype(probe(first).value)> values;
      LaneMask passing = Warp::ballot([&](int lane) {
        if (!(first + lane < places.stop)) return false;
        const auto probed = probe(first + lane);
        values[lane] = probed.value;
        return probed.passes;
      });
      for (; passing != 0; passing &= passing - 1) {
        const int lane = Warp::first(passing);
        if (visit(first + lane, Warp::broadcast(values, lane))) return true;
      }
    }
    return false;
  }
  /// What follows comes after all that the team has read so far.
  DRIFTLINE_RULE static void meet() {
    Warp::in_each_lane([](int /*lane*/) {});
  }
  template <class Work>
  DRIFTLINE_RULE static void once(const Work& work) {
    meet();
    Warp::once(work);
  }
  template <class Read>
  [[nodiscard]] DRIFTLINE_RULE static auto agree_on(const Read& read) {
    Warp::Own<decltype(read())> values;
    Warp::once([&] { values[0] = read(); });
    return Warp::broadcast(values, 0);
  }
  template <int Size, class Work>
  DRIFTLINE_RULE static void for_each([[maybe_unused]] const Block<Size>& block, int items, const Work& work) {
    static_assert(Size % widest_warp == 0);
#ifdef DRIFTLINE_DEVICE_CODE
    block.in_each_thread([&](int thread) {
      for (int item = thread / Warp::width(); item < items; item += Size / Warp::width()) work(item);
    });
#else
    take_turns(items, work);
#endif
  }
};

}  // namespace driftline::gpu
