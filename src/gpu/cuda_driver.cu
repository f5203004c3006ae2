#include <cuda_runtime.h>

#include <cstdio>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <string>

#include "driftline/error.hpp"
#include "gpu/driver.hpp"

namespace driftline {
namespace gpu {
namespace {

/// The runtime would otherwise report the same error again after the next launch.
void forget_error() { static_cast<void>(cudaGetLastError()); }

void check(cudaError_t status, const char* activity) {
  if (status == cudaSuccess) return;
  forget_error();
  throw DeviceError(std::string("CUDA failed while ") + activity + ": " + cudaGetErrorString(status));
}

/// For destructors. At the program's exit the runtime may have gone first, and has then freed everything.
void check_quietly(cudaError_t status, const char* activity) noexcept {
  if (status == cudaSuccess || status == cudaErrorCudartUnloading) return;
  forget_error();
  std::fprintf(stderr, "driftline: warning: CUDA failed while %s: %s\n", activity, cudaGetErrorString(status));
}

struct SaturatingSum {
  __host__ __device__ std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const { return saturating_sum(a, b); }
};

class CudaStream final : public Stream {
 public:
  CudaStream() { check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "opening a stream"); }
  ~CudaStream() override {
    check_quietly(cudaStreamSynchronize(stream_), "finishing a stream");
    check_quietly(cudaStreamDestroy(stream_), "closing a stream");
  }
  CudaStream(const CudaStream&) = delete;
  CudaStream& operator=(const CudaStream&) = delete;

  [[nodiscard]] void* handle() const override { return stream_; }
  void copy(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copying");
  }
  void fill(void* to, int byte, std::size_t bytes) override {
    check(cudaMemsetAsync(to, byte, bytes, stream_), "filling memory");
  }
  void wait() override { check(cudaStreamSynchronize(stream_), "running kernels"); }

  std::size_t scan(std::span<std::byte> scratch, std::uint32_t* values, int count) override {
    std::size_t bytes = scratch.size();
    check(cub::DeviceScan::ExclusiveScan(scratch.data(), bytes, values, values, SaturatingSum{}, 0U, count, stream_),
          "scanning");
    return bytes;
  }
  std::size_t sort(std::span<std::byte> scratch, const SortTask& task) override {
    std::size_t bytes = scratch.size();
    check(cub::DeviceRadixSort::SortPairs(scratch.data(), bytes, task.keys, task.sorted_keys, task.values,
                                          task.sorted_values, task.count, 0, task.bits, stream_),
          "sorting");
    return bytes;
  }

 private:
  cudaStream_t stream_ = nullptr;
};

class CudaDriver final : public Driver {
 public:
  explicit CudaDriver(int device) : device_(device) {}

  void make_current() const override { check(cudaSetDevice(device_), "choosing the GPU"); }

  [[nodiscard]] void* allocate(Memory memory, std::size_t bytes) const override {
    void* start = nullptr;
    const cudaError_t status = memory == Memory::device ? cudaMalloc(&start, bytes) : cudaMallocHost(&start, bytes);
    if (status == cudaErrorMemoryAllocation) {
      forget_error();
      return nullptr;
    }
    check(status, "allocating");
    return start;
  }
  void release(Memory memory, void* start) const noexcept override {
    check_quietly(memory == Memory::device ? cudaFree(start) : cudaFreeHost(start), "freeing memory");
  }
  [[nodiscard]] std::size_t free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "asking for the free memory");
    return free;
  }
  [[nodiscard]] bool is_pinned(const void* start) const override {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, start), "asking where memory lies");
    return attributes.type == cudaMemoryTypeHost;
  }
  [[nodiscard]] std::unique_ptr<Stream> open_stream() const override { return std::make_unique<CudaStream>(); }

 private:
  int device_;
};

}  // namespace

void check_launch() { check(cudaGetLastError(), "launching a kernel"); }

std::shared_ptr<const Driver> cuda_driver(int device) {
  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    forget_error();
    throw InputError("the back end cuda needs an NVIDIA GPU and a driver for CUDA " +
                     std::to_string(CUDART_VERSION / 1000) + ", and found none (" + cudaGetErrorString(status) +
                     "); the back end cpu gives the same results");
  }
  if (device < 0 || device >= count)
    throw InputError("there is no GPU " + std::to_string(device) + "; this machine has " + std::to_string(count));
  return std::make_shared<CudaDriver>(device);
}

}  // namespace gpu

bool built_with_cuda() { return true; }

std::vector<std::string> gpu_names() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) {
    gpu::forget_error();
    return {};
  }
  std::vector<std::string> names;
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties{};
    gpu::check(cudaGetDeviceProperties(&properties, device), "asking for a GPU's name");
    names.emplace_back(properties.name);
  }
  return names;
}

}  // namespace driftline
