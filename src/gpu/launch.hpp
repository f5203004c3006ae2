#pragma once

// A kernel is a functor that runs on the device or, for checking, on the processor. There its threads take turns,
// forwards one time and backwards the next, so that a result which depends on their order does not pass the tests.

#include <cstring>
#include <memory>

#include "gpu/queue.hpp"
#include "gpu/vendor.hpp"

namespace driftline::gpu {

template <class Work>
void take_turns(int count, const Work& work) {
  thread_local std::uint32_t history = 1;
  history = history * 1664525 + 1013904223;
  const bool backwards = history > INT32_MAX;
  for (int turn = 0; turn < count; ++turn) work(backwards ? count - 1 - turn : turn);
}

/// Threads that share memory. Their code is a series of phases, each of which ends at a barrier. Between phases they
/// must all do the same, and touch no shared memory.
template <int Threads>
struct Block {
  int index;

  template <class Work>
  DRIFTLINE_RULE void for_each(int count, const Work& work) const {
#ifdef DRIFTLINE_DEVICE_CODE
    for (int item = static_cast<int>(threadIdx.x); item < count; item += Threads) work(item);
    __syncthreads();
#else
    take_turns(count, work);
#endif
  }

  /// Calls `work` once in each thread, with that thread's number.
  template <class Work>
  DRIFTLINE_RULE void in_each_thread(const Work& work) const {
#ifdef DRIFTLINE_DEVICE_CODE
    work(static_cast<int>(threadIdx.x));
    __syncthreads();
#else
    take_turns(Threads, work);
#endif
  }

  /// A phase that gives every thread a copy.
  template <class T>
  [[nodiscard]] DRIFTLINE_RULE T read(const T& shared) const {
    const T value = shared;
#ifdef DRIFTLINE_DEVICE_CODE
    __syncthreads();
#endif
    return value;
  }

  template <class T>
  DRIFTLINE_RULE void clear(T& shared) const {
    static_assert(alignof(T) % 16 == 0);
#ifdef DRIFTLINE_DEVICE_CODE
    for_each(sizeof(T) / 16, [&](int place) { reinterpret_cast<uint4*>(&shared)[place] = {}; });
#else
    shared = {};
#endif
  }

  /// What a thread keeps in its registers from one phase to the next.
  template <class T>
  class Own {
   public:
#ifdef DRIFTLINE_DEVICE_CODE
    DRIFTLINE_RULE T& operator[](int /*thread*/) { return values_[0]; }

   private:
    T values_[1]{};
#else
    DRIFTLINE_RULE T& operator[](int thread) { return values_[thread]; }

   private:
    T values_[Threads]{};
#endif
  };
};

#ifdef DRIFTLINE_GPU_COMPILER
inline constexpr int threads_per_block = 128;

template <class Kernel>
DRIFTLINE_KERNEL(threads_per_block, 1)
run_items(const DRIFTLINE_IN_PLACE Kernel kernel, int count) {
  const unsigned index = blockIdx.x * threads_per_block + threadIdx.x;
  if (index < static_cast<unsigned>(count)) kernel(static_cast<int>(index));
}

template <class Kernel>
DRIFTLINE_KERNEL(Kernel::threads, Kernel::resident_blocks)
run_blocks(const DRIFTLINE_IN_PLACE Kernel kernel) {
  __shared__ typename Kernel::Shared shared;
  kernel(Block<Kernel::threads>{static_cast<int>(blockIdx.x)}, shared);
}
#endif

class HostKernel {
 public:
  HostKernel() { in_host_kernel = true; }
  ~HostKernel() { in_host_kernel = false; }
  HostKernel(const HostKernel&) = delete;
  HostKernel& operator=(const HostKernel&) = delete;
};

/// Calls kernel(index) for each index below `count`.
template <class Kernel>
void for_each(Queue& queue, int count, const Kernel& kernel) {
  if (count == 0) return;
#ifdef DRIFTLINE_GPU_COMPILER
  if (auto* stream = static_cast<vendor::StreamHandle>(queue.stream())) {
    run_items<<<(count - 1) / threads_per_block + 1, threads_per_block, 0, stream>>>(kernel, count);
    check_launch();
    return;
  }
#endif
  queue.play([=] {
    const HostKernel playing;
    take_turns(count, kernel);
  });
}

/// Calls kernel(block, shared) for `count` blocks. Kernel names its type `Shared`, its number of `threads`, and the
/// `resident_blocks` for which a multiprocessor must have registers.
template <class Kernel>
void for_each_block(Queue& queue, int count, const Kernel& kernel) {
  if (count == 0) return;
#ifdef DRIFTLINE_GPU_COMPILER
  if (auto* stream = static_cast<vendor::StreamHandle>(queue.stream())) {
    run_blocks<<<count, Kernel::threads, 0, stream>>>(kernel);
    check_launch();
    return;
  }
#endif
  queue.play([=] {
    const auto shared = std::make_unique_for_overwrite<typename Kernel::Shared>();
    std::memset(static_cast<void*>(shared.get()), 0xA5, sizeof(*shared));
    const HostKernel playing;
    take_turns(count, [&](int index) { kernel(Block<Kernel::threads>{index}, *shared); });
  });
}

}  // namespace driftline::gpu
