#include "gpu/driver.hpp"

#include <utility>

#include "driftline/error.hpp"

namespace driftline {

bool built_with_cuda() { return gpu::built_backend() == "cuda"; }

namespace gpu {

std::shared_ptr<const Driver> driver_for(const Execution& execution) {
  if (!runs_gpu_kernels(execution.backend)) throw InputError("device memory needs the back end cuda or cuda-on-host");
  if (execution.backend == Backend::cuda_on_host) return host_driver();
  if (!built_with_cuda()) {
    throw InputError(
        "the back end cuda is not in this build; build again with nvcc on the path and DRIFTLINE_CUDA=ON, or take the "
        "back end cpu, which gives the same results");
  }
  return runtime_driver(execution.device);
}

CurrentDevice::CurrentDevice(const Driver& driver)
    : driver_(driver), former_(driver.make_current()), restores_(!std::exchange(keeps_next, false)) {}

CurrentDevice::~CurrentDevice() {
  if (restores_) driver_.restore(former_);
}

}  // namespace gpu
}  // namespace driftline
