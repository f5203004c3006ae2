// What nvcc's own host code calls.

#include <cstring>

#include "runtime.hpp"

using namespace ptxsim;

namespace {

/// What stands between <<< and >>>.
struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  void* stream;
};
thread_local std::vector<Configuration> configurations;

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(void*) {
  static void* handle;
  return &handle;
}
void __cudaRegisterFatBinaryEnd(void**) {}
void __cudaUnregisterFatBinary(void**) {}
void __cudaRegisterVar() {}  // A kernel that uses a global variable faults in the parser.
char __cudaInitModule(void**) { return 1; }

void __cudaRegisterFunction(void**, const char* stub, char* name, const char*, int, void*, void*, void*, void*, int*) {
  const Call call(__func__);
  const auto found = call.gpu.kernels.find(name);
  if (found == call.gpu.kernels.end()) call.fail(std::string("no PTX for ") + name);
  call.runtime.kernels[stub] = &found->second;
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes, void* stream) {
  configurations.push_back({grid, block, shared_bytes, stream});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes, void** stream) {
  const Configuration last = configurations.back();
  configurations.pop_back();
  *grid = last.grid;
  *block = last.block;
  *shared_bytes = last.shared_bytes;
  *stream = last.stream;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(void** handle, const void* stub) {
  *handle = &Call(__func__).kernel(stub);
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(void* handle, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                               cudaStream_t stream) {
  Kernel& kernel = *static_cast<Kernel*>(handle);
  const Call call(kernel.name.c_str());
  if (call.stream(stream)->gpu != current_gpu) call.fail("a launch on a stream of a GPU that is not the current one");
  if (grid.y != 1 || grid.z != 1 || block.y != 1 || block.z != 1) call.fail("unsupported: a launch with y or z");
  if (int(grid.x) < 1 || block.x < 1 || block.x > unsigned(kernel.max_threads))
    call.fail("a launch of " + std::to_string(grid.x) + " blocks of " + std::to_string(block.x) + " threads");
  const std::size_t limit =
      kernel.dynamic_shared_limit >= 0 ? kernel.dynamic_shared_limit : default_shared_bytes - kernel.shared_bytes;
  if (shared_bytes > limit)
    call.fail("more than " + std::to_string(limit) + " bytes of dynamic shared memory need cudaFuncSetAttribute");

  Launch launch{&kernel, int(grid.x), int(block.x), int(shared_bytes), std::vector<u8>(kernel.parameter_bytes + 32)};
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i)
    std::memcpy(&launch.parameters[kernel.parameters[i].offset], arguments[i], kernel.parameters[i].bytes);
  call.stream(stream)->add([launch = std::move(launch)] { execute(launch); });
  return cudaSuccess;
}

}  // extern "C"
