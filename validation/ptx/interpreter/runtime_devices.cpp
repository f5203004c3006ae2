// The devices and their kernels, and what the driving program may ask.

#include <cstring>

#include "runtime.hpp"

using namespace ptxsim;

namespace {

/// The most shared memory that a block can ask for.
int shared_memory_limit() {
  const int capability = device().compute_capability;
  return (capability < 80 ? 64 : capability == 80 ? 163 : capability == 90 ? 227 : 99) << 10;
}

}  // namespace

extern "C" {

/// Starts a named section of the log.
void ptxsim_mark(const char* section) {
  const Call call(__func__);
  if (call.gpu.log) std::fprintf(call.gpu.log, "mark\t%s\n", section);
}

bool ptxsim_has_context(int gpu) { return Call(__func__).runtime.has_context[gpu]; }

cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaPeekAtLastError() { return cudaSuccess; }
const char* cudaGetErrorString(cudaError_t status) {
  return status == cudaErrorMemoryAllocation ? "out of memory" : "an invalid handle";
}

cudaError_t cudaSetDevice(int number) {
  const Call call(__func__);
  if (number < 0 || number >= gpu_count) call.fail("no such GPU");
  current_gpu = number;
  call.open_context();
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* number) {
  *number = current_gpu;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = gpu_count;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int) {
  std::strcpy(properties->name, "a PTX interpreter");
  properties->major = device().compute_capability / 10;
  properties->minor = device().compute_capability % 10;
  properties->multiProcessorCount = 4;
  properties->sharedMemPerBlock = default_shared_bytes;
  properties->sharedMemPerBlockOptin = shared_memory_limit();
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  switch (attribute) {
    case cudaDevAttrMultiProcessorCount: *value = 4; break;
    case cudaDevAttrMaxGridDimX: *value = INT32_MAX; break;
    case cudaDevAttrComputeCapabilityMajor: *value = device().compute_capability / 10; break;
    case cudaDevAttrComputeCapabilityMinor: *value = device().compute_capability % 10; break;
    case cudaDevAttrMaxSharedMemoryPerBlock: *value = default_shared_bytes; break;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: *value = shared_memory_limit(); break;
    default: Call(__func__).fail("unsupported: attribute " + std::to_string(attribute));
  }
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void*) {
  *attributes = {};
  attributes->ptxVersion = attributes->binaryVersion = device().compute_capability;
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* stub, cudaFuncAttribute attribute, int value) {
  const Call call(__func__);
  Kernel& kernel = call.kernel(stub);
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    if (value < 0 || value > shared_memory_limit() - kernel.shared_bytes)
      call.fail(kernel.name + " asks for more shared memory than sm_" + std::to_string(call.gpu.compute_capability) +
                " has");
    kernel.dynamic_shared_limit = value;
  } else if (attribute != cudaFuncAttributePreferredSharedMemoryCarveout) {
    call.fail("unsupported: attribute " + std::to_string(attribute));
  }
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void*, int, std::size_t,
                                                                   unsigned) {
  *blocks = 2;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  const Call call(__func__);
  for (const auto& [handle, stream] : call.runtime.streams) call.uncaptured_stream(handle)->finish();
  call.gpu.log_call("wait");
  return cudaSuccess;
}

}  // extern "C"
