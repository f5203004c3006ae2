#pragma once

#include "gpu/pass.hpp"

namespace driftline::gpu {

template <class KeyOf>
struct MakeKey {
  KeyOf key_of;
  Count count;
  Keyed keyed;

  DRIFTLINE_RULE void operator()(int index) const {
    keyed.keys[index] = index < count.get() ? key_of(index) : UINT64_MAX;
    keyed.values[index] = index;
  }
};

/// A warp counts the keys that come before its own.
struct PlaceByCounting {
  static constexpr int most_keys = 8192;  // Tuned: the work is quadratic, but one launch does it.

  Count count;
  Span<const std::uint64_t> keys;
  Keyed sorted;

  DRIFTLINE_RULE void operator()(int index) const {
    const std::uint64_t own = keys[index];
    const int all = count.get();
    Warp::Own<int> before;
    Warp::in_each_lane([&](int lane) {
      int other = lane;
      for (; other < index; other += Warp::width()) before[lane] += keys[other] <= own ? 1 : 0;
      for (; other < all; other += Warp::width()) before[lane] += keys[other] < own ? 1 : 0;
    });
    const int place = Warp::scan(before);
    Warp::once([&] {
      sorted.keys[place] = own;
      sorted.values[place] = index;
    });
  }
};

/// The indices below `count` by key_of(index), which has `bits` bits, and then by themselves.
template <class KeyOf>
Keyed sort_indices(Pass& pass, const Count& count, int bits, const KeyOf& key_of) {
  const auto room = [&] {
    return Keyed{pass.queue.allocate<std::uint64_t>(count.bound), pass.queue.allocate<std::uint32_t>(count.bound)};
  };
  const Keyed keyed = room();
  pass.for_each({count.bound}, MakeKey<KeyOf>{key_of, count, keyed});
  if (count.bound > PlaceByCounting::most_keys) return pass.queue.sort(keyed, bits);
  const Keyed sorted = room();
  pass.for_each_by_warp(count, PlaceByCounting{count, keyed.keys, sorted});
  return sorted;
}

}  // namespace driftline::gpu
