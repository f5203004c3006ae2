#include <stdexcept>

#include "gpu/driver.hpp"

namespace driftline {

std::vector<std::string> gpu_names() { return {}; }

std::string_view gpu::built_backend() { return {}; }

std::shared_ptr<const gpu::Driver> gpu::runtime_driver(int /*device*/) {
  throw std::logic_error("this build has no GPU's runtime");
}

}  // namespace driftline
