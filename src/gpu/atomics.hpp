#pragma once

// Each returns the value that was there before. On the processor a kernel's threads take turns, and need no locks.

#include <atomic>
#include <cstdint>
#include <utility>

#include "gpu/vendor.hpp"

namespace driftline::gpu {

DRIFTLINE_RULE std::uint32_t atomic_add(std::uint32_t& target, std::uint32_t value) {
#ifdef DRIFTLINE_DEVICE_CODE
  return atomicAdd(&target, value);
#else
  return std::exchange(target, target + value);
#endif
}

DRIFTLINE_RULE std::uint64_t atomic_add(std::uint64_t& target, std::uint64_t value) {
#ifdef DRIFTLINE_DEVICE_CODE
  return atomicAdd(reinterpret_cast<unsigned long long*>(&target), value);
#else
  return std::exchange(target, target + value);
#endif
}

DRIFTLINE_RULE std::uint32_t atomic_or(std::uint32_t& target, std::uint32_t bits) {
#ifdef DRIFTLINE_DEVICE_CODE
  return atomicOr(&target, bits);
#else
  return std::exchange(target, target | bits);
#endif
}

DRIFTLINE_RULE std::uint32_t atomic_max(std::uint32_t& target, std::uint32_t value) {
#ifdef DRIFTLINE_DEVICE_CODE
  return atomicMax(&target, value);
#else
  return std::exchange(target, maximum(target, value));
#endif
}

DRIFTLINE_RULE std::uint32_t replace_if_zero(std::uint32_t& target, std::uint32_t value) {
#ifdef DRIFTLINE_DEVICE_CODE
  return atomicCAS(&target, 0U, value);
#else
  return std::exchange(target, target == 0 ? value : target);
#endif
}

/// For the 8- or 16-bit element at `index` of an array that is aligned to 32 bits. An overflow reaches its neighbour.
template <class T>
DRIFTLINE_RULE T add_to_element(T* array, int index, std::uint32_t value) {
#ifdef DRIFTLINE_DEVICE_CODE
  constexpr unsigned per_word = 4 / sizeof(T);
  const unsigned shift = static_cast<unsigned>(index) % per_word * 8 * sizeof(T);
  auto* word = reinterpret_cast<std::uint32_t*>(array) + static_cast<unsigned>(index) / per_word;
  return static_cast<T>(atomicAdd(word, value << shift) >> shift);
#else
  return std::exchange(array[index], static_cast<T>(array[index] + value));
#endif
}

/// Adds one, and is cheap where the threads of a warp name the same counter.
DRIFTLINE_RULE std::uint32_t take_place(std::uint32_t& counter) {
#ifdef DRIFTLINE_DEVICE_CODE
  return vendor::take_place(counter);
#else
  return counter++;
#endif
}

/// Adds to a count that threads of the processor may be adding to side by side too.
DRIFTLINE_RULE void tally(std::uint64_t& count, std::uint64_t more) {
#ifdef DRIFTLINE_DEVICE_CODE
  atomic_add(count, more);
#else
  std::atomic_ref(count).fetch_add(more, std::memory_order_relaxed);
#endif
}

/// For a value that other threads of the same kernel may be setting.
template <class T>
DRIFTLINE_RULE T peek(const T& value) {
  return *static_cast<const volatile T*>(&value);
}
/// Threads of the processor may do this side by side too.
template <class T>
DRIFTLINE_RULE void post(T& target, T value) {
#ifdef DRIFTLINE_DEVICE_CODE
  *static_cast<volatile T*>(&target) = value;
#else
  std::atomic_ref(target).store(value, std::memory_order_relaxed);
#endif
}

}  // namespace driftline::gpu
