#include "gpu/driver.hpp"

#include <format>
#include <utility>

#include "driftline/error.hpp"

namespace driftline {

bool built_with_cuda() { return gpu::built_backend() == "cuda"; }

bool built_with_hip() { return gpu::built_backend() == "hip"; }

namespace gpu {

std::shared_ptr<const Driver> driver_for(const Execution& execution) {
  if (!runs_gpu_kernels(execution.backend))
    throw InputError("device memory needs the back end cuda, hip or cuda-on-host");
  if (execution.backend == Backend::cuda_on_host) return host_driver();
  const bool is_hip = execution.backend == Backend::hip;
  if (const std::string_view name = is_hip ? "hip" : "cuda"; name != built_backend()) {
    throw InputError(
        std::format("the back end {} is not in this build; build again with {}, or take the back end cpu, which gives "
                    "the same results",
                    name, is_hip ? "DRIFTLINE_HIP=ON" : "nvcc on the path and DRIFTLINE_CUDA=ON"));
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
