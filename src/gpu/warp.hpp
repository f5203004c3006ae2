#pragma once

// Threads that share one object's work. As in a Block, their code is a series of phases. Between phases they all do the
// same, which on the processor is done once.

#include <bit>
#include <utility>

#include "gpu/launch.hpp"
#include "gpu/vendor.hpp"

namespace driftline::gpu {

using vendor::LaneMask;

inline constexpr int widest_warp = 64;

/// The width that this thread of the processor plays: 32 as on NVIDIA's cards, or 64 as on AMD's.
inline thread_local int host_warp_width = 32;

class Warp {
 public:
  [[nodiscard]] DRIFTLINE_RULE static int width() {
#ifdef DRIFTLINE_DEVICE_CODE
    return vendor::warp_width;
#else
    return host_warp_width;
#endif
  }

  /// What a lane keeps in its registers from one phase to the next.
  template <class T>
  class Own {
   public:
    DRIFTLINE_RULE T& operator[](int lane) { return values_[lane % kept]; }
    DRIFTLINE_RULE const T& operator[](int lane) const { return values_[lane % kept]; }

   private:
#ifdef DRIFTLINE_DEVICE_CODE
    static constexpr int kept = 1;
#else
    static constexpr int kept = widest_warp;
#endif
    T values_[kept]{};
  };

  /// Calls work(lane). Later phases see what it stored.
  template <class Work>
  DRIFTLINE_RULE static void in_each_lane(const Work& work) {
#ifdef DRIFTLINE_DEVICE_CODE
    work(own_lane());
    vendor::sync_warp();
#else
    take_turns(width(), work);
#endif
  }

  /// Item i goes to lane i % width().
  template <class Work>
  DRIFTLINE_RULE static void for_each(int count, const Work& work) {
    in_each_lane([&](int lane) {
      for (int item = lane; item < count; item += width()) work(item);
    });
  }

  template <class Work>
  DRIFTLINE_RULE static void once(const Work& work) {
    in_each_lane([&](int lane) {
      if (lane == 0) work();
    });
  }

  /// The lanes for which test(lane) holds.
  template <class Test>
  [[nodiscard]] DRIFTLINE_RULE static LaneMask ballot(const Test& test) {
#ifdef DRIFTLINE_DEVICE_CODE
    return vendor::ballot(test(own_lane()));
#else
    LaneMask lanes = 0;
    take_turns(width(), [&](int lane) { lanes |= LaneMask{test(lane)} << lane; });
    return lanes;
#endif
  }

  /// Gives every lane the value of one.
  template <class T>
  [[nodiscard]] DRIFTLINE_RULE static T broadcast(const Own<T>& values, int from) {
#ifdef DRIFTLINE_DEVICE_CODE
    return shuffled(values[0], from);
#else
    return values[from];
#endif
  }

  /// Gives each lane the value of lane source_of(lane).
  template <class T, class SourceOf>
  [[nodiscard]] DRIFTLINE_RULE static Own<T> gather(const Own<T>& values, const SourceOf& source_of) {
    Own<T> gathered;
#ifdef DRIFTLINE_DEVICE_CODE
    gathered[0] = shuffled(values[0], source_of(own_lane()));
#else
    take_turns(width(), [&](int lane) { gathered[lane] = values[source_of(lane)]; });
#endif
    return gathered;
  }

  /// Replaces each lane's value by the sum of those before it, and returns the total.
  template <class T>
  DRIFTLINE_RULE static T scan(Own<T>& values) {
#ifdef DRIFTLINE_DEVICE_CODE
    T sum = values[0];
    DRIFTLINE_UNROLL
    for (int step = 1; step < vendor::warp_width; step *= 2) {
      const T earlier = shuffled(sum, own_lane() - step);
      if (own_lane() >= step) sum += earlier;
    }
    values[0] = sum - values[0];
    return shuffled(sum, vendor::warp_width - 1);
#else
    T sum{};
    for (int lane = 0; lane < width(); ++lane) sum += std::exchange(values[lane], sum);
    return sum;
#endif
  }

  [[nodiscard]] DRIFTLINE_RULE static int count(LaneMask lanes) {
#ifdef DRIFTLINE_DEVICE_CODE
    return vendor::count_lanes(lanes);
#else
    return std::popcount(lanes);
#endif
  }
  [[nodiscard]] DRIFTLINE_RULE static int count_before(LaneMask lanes, int lane) {
    return count(lanes & ((LaneMask{1} << lane) - 1));
  }
  /// There must be one.
  [[nodiscard]] DRIFTLINE_RULE static int first(LaneMask lanes) {
#ifdef DRIFTLINE_DEVICE_CODE
    return vendor::first_lane(lanes);
#else
    return std::countr_zero(lanes);
#endif
  }
  [[nodiscard]] DRIFTLINE_RULE static bool has(LaneMask lanes, int lane) { return (lanes >> lane & 1) != 0; }

#ifdef DRIFTLINE_DEVICE_CODE
 private:
  __device__ __forceinline__ static int own_lane() { return static_cast<int>(threadIdx.x % vendor::warp_width); }

  template <class T>
  __device__ __forceinline__ static T shuffled(T value, int from) {
    std::uint32_t words[(sizeof(T) + 3) / 4]{};
    __builtin_memcpy(words, &value, sizeof(T));
    DRIFTLINE_UNROLL
    for (std::uint32_t& word : words) word = vendor::shuffle(word, from);
    __builtin_memcpy(&value, words, sizeof(T));
    return value;
  }
#endif
};

/// A phase of a block, in which its first warp does `work` while the others wait.
template <int Threads, class Work>
DRIFTLINE_RULE void in_first_warp(const Block<Threads>& block, const Work& work) {
  static_assert(Threads >= widest_warp);
#ifdef DRIFTLINE_DEVICE_CODE
  constexpr int callers = vendor::warp_width;
#else
  constexpr int callers = 1;
#endif
  block.for_each(callers, [&](int /*thread*/) { work(); });
}

}  // namespace driftline::gpu
