#include "checks.hpp"
#include "driftline/device.hpp"

namespace released {
namespace {

static_assert(std::derived_from<DeviceError, std::runtime_error> && std::derived_from<DeviceMemoryError, DeviceError>);
static_assert(std::semiregular<DeviceMemory>);

[[gnu::used]] void use(const Execution& execution, const std::shared_ptr<const gpu::Driver>& driver,
                       std::span<std::byte> bytes, std::span<const float> values) {
  gives<bool>(built_with_cuda());
  gives<std::vector<std::string>>(gpu_names());
  gives<DeviceMemoryError>(DeviceMemoryError("cause"));
  DeviceMemory memory(bytes.size(), execution);
  gives<void*>(memory.data());
  gives<std::size_t>(memory.size());
  gives<bool>(DeviceMemory(bytes.size(), driver).is_from(*driver));
  memory.write(std::span<const std::byte>(bytes));
  memory.read(bytes);
  const DeviceArray<float> array = DeviceArray<float>::copy_of(values, execution);
  gives<std::span<float>>(array.span());
  gives<std::vector<float>>(array.to_host());
}

}  // namespace
}  // namespace released
