#pragma once

// All that is one GPU vendor's own.

#include <cstdint>

#include "core/scalar_lane.hpp"

#ifdef __CUDACC__
#define DRIFTLINE_GPU_COMPILER
#include <cuda_runtime.h>
#endif
#ifdef __CUDA_ARCH__
#define DRIFTLINE_DEVICE_CODE
#endif

namespace driftline::gpu::vendor {

#ifdef __CUDA_ARCH__
inline constexpr int warp_width = 32;
using LaneMask = std::uint32_t;

// The whole warp calls these together.
__device__ __forceinline__ void sync_warp() { __syncwarp(); }
__device__ __forceinline__ LaneMask ballot(bool vote) { return __ballot_sync(~0U, vote); }
__device__ __forceinline__ std::uint32_t shuffle(std::uint32_t value, int from) {
  return __shfl_sync(~0U, value, from);
}

__device__ __forceinline__ int count_lanes(LaneMask lanes) { return __popc(lanes); }
__device__ __forceinline__ int first_lane(LaneMask lanes) { return __ffs(static_cast<int>(lanes)) - 1; }
#else
using LaneMask = std::uint64_t;
#endif

}  // namespace driftline::gpu::vendor
