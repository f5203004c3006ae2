#include "driftline/error.hpp"
#include "gpu/driver.hpp"

namespace driftline {

bool built_with_cuda() { return false; }

std::vector<std::string> gpu_names() { return {}; }

std::shared_ptr<const gpu::Driver> gpu::cuda_driver(int /*device*/) {
  throw InputError(
      "the back end cuda is not in this build; build again with nvcc on the path and DRIFTLINE_CUDA=ON, or take the "
      "back end cpu, which gives the same results");
}

}  // namespace driftline
