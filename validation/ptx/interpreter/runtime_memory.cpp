// Allocations, copies and fills.

#include <cstdlib>
#include <cstring>

#include "runtime.hpp"

using namespace ptxsim;

extern "C" {

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  *free = *total = device().reported_bytes;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** start, std::size_t bytes) {
  const Call call(__func__);
  call.log_allocation("allocate", bytes);
  *start = call.gpu.memory.allocate(bytes);
  if (!*start) return cudaErrorMemoryAllocation;
  call.runtime.allocations[*start] = {current_gpu, false};
  return cudaSuccess;
}

/// It differs only in its attributes: the host cannot touch it.
cudaError_t cudaMallocManaged(void** start, std::size_t bytes, unsigned) {
  const Call call(__func__);
  const cudaError_t status = cudaMalloc(start, bytes);
  if (status == cudaSuccess) call.runtime.allocations[*start].is_managed = true;
  return status;
}

cudaError_t cudaFree(void* start) {
  const Call call(__func__);
  call.log_allocation("free");
  call.finish_all_streams();
  if (start) call.gpu.memory.release(start);
  call.runtime.allocations.erase(start);
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void** start, std::size_t bytes) {
  const Call call(__func__);
  call.log_allocation("allocate_pinned", bytes);
  *start = std::aligned_alloc(4096, (bytes + 4095) & ~std::size_t{4095});
  if (!*start) return cudaErrorMemoryAllocation;
  std::memset(*start, 0xCE, bytes);
  call.runtime.pinned[static_cast<char*>(*start)] = bytes;
  return cudaSuccess;
}

cudaError_t cudaHostAlloc(void** start, std::size_t bytes, unsigned flags) {
  if (flags & cudaHostAllocMapped) Call(__func__).fail("unsupported: mapped memory");
  return cudaMallocHost(start, bytes);
}

cudaError_t cudaFreeHost(void* start) {
  const Call call(__func__);
  call.log_allocation("free_pinned");
  call.finish_all_streams();
  call.runtime.pinned.erase(static_cast<char*>(start));
  std::free(start);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
  const Call call(__func__);
  *attributes = {};
  if (call.gpu.memory.is_allocated(reinterpret_cast<u64>(address), 1)) {
    const Allocation& allocation = std::prev(call.runtime.allocations.upper_bound(address))->second;
    attributes->type = allocation.is_managed ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
    attributes->device = allocation.gpu;
  } else {
    attributes->type = call.is_pinned(address) ? cudaMemoryTypeHost : cudaMemoryTypeUnregistered;
  }
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind, cudaStream_t handle) {
  const Call call(__func__);
  Stream& stream = *call.stream(handle);
  if (bytes == 0) return cudaSuccess;
  stream.add([to, from, bytes] {
    const GlobalMemory& memory = device().memory;
    device().log_call(!memory.covers(from) ? "copy_up" : memory.covers(to) ? "copy_within" : "copy_down", bytes);
    std::memcpy(memory.resolve(to, bytes), memory.resolve(from, bytes), bytes);
  });
  // A copy to or from pageable memory does not return before it has the bytes.
  const auto is_pageable = [&](const void* address) {
    return !call.gpu.memory.covers(address) && !call.is_pinned(address);
  };
  if (!stream.capture && (is_pageable(to) || is_pageable(from))) stream.finish();
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* start, int byte, std::size_t bytes, cudaStream_t stream) {
  const Call call(__func__);
  if (bytes > 0 && !call.gpu.memory.covers(start)) call.fail("not device memory");
  call.stream(stream)->add([start, byte, bytes] {
    device().log_call("fill", bytes);
    if (bytes > 0) std::memset(device().memory.resolve(start, bytes), byte, bytes);
  });
  return cudaSuccess;
}

}  // extern "C"
