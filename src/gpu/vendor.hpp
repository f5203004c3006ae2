#pragma once

// The one way to all that is a GPU vendor's own. Outside vendor/, code uses only what CUDA and HIP spell alike.
//
// For a GPU's compiler, each vendor's header gives:
//   DRIFTLINE_RUNTIME(Name)    a call, type or constant of its runtime, where only the prefix differs
//   DRIFTLINE_KERNEL(T, B)     declares a kernel of T threads, with registers for B blocks on a multiprocessor
//   DRIFTLINE_IN_PLACE         marks a kernel's argument, which is then read where it lies and not copied
// and in namespace vendor the rest of the runtime, and for DRIFTLINE_DEVICE_CODE the operations of a warp. One with
// tensor cores defines DRIFTLINE_TENSOR_CORES there.

#include <cstddef>
#include <cstdint>

#include "core/scalar_lane.hpp"

#ifdef __CUDACC__
#include "gpu/vendor/cuda.hpp"
#elif defined(__HIP__)
#include "gpu/vendor/hip.hpp"
#endif

namespace driftline::gpu {

struct SortTask;

namespace vendor {

#ifndef DRIFTLINE_DEVICE_CODE
using LaneMask = std::uint64_t;
#endif

#ifdef DRIFTLINE_GPU_COMPILER
using Status = DRIFTLINE_RUNTIME(Error_t);
using StreamHandle = DRIFTLINE_RUNTIME(Stream_t);

// From the vendor's library of algorithms. Without scratch memory they only set `bytes` to what they need.
Status scan(void* scratch, std::size_t& bytes, std::uint32_t* values, int count, StreamHandle stream);
Status sort(void* scratch, std::size_t& bytes, const SortTask& task, StreamHandle stream);
#endif

}  // namespace vendor
}  // namespace driftline::gpu
