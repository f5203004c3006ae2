#include <format>
#include <utility>

#include "driftline/error.hpp"
#include "gpu/driver.hpp"

namespace driftline {
namespace {

void copy_and_wait(const gpu::Driver& driver, void* to, const void* from, std::size_t bytes, std::size_t room) {
  if (bytes > room) throw InputError(std::format("{} bytes do not fit device memory of {}", bytes, room));
  const gpu::CurrentDevice current(driver);
  const auto stream = driver.open_stream();
  stream->copy(to, from, bytes);
  stream->wait();
}

}  // namespace

DeviceMemory::DeviceMemory(std::size_t bytes, const Execution& execution)
    : DeviceMemory(bytes, gpu::driver_for(execution)) {}

DeviceMemory::DeviceMemory(std::size_t bytes, std::shared_ptr<const gpu::Driver> driver)
    : driver_(std::move(driver)), size_(bytes) {
  if (bytes == 0) return;
  void* start = driver_->allocate(gpu::Memory::device, bytes);
  if (start == nullptr) throw DeviceMemoryError(std::format("the device has no room for {} more bytes", bytes));
  data_ = {start, [owner = driver_](void* memory) { owner->release(gpu::Memory::device, memory); }};
}

void DeviceMemory::write(std::span<const std::byte> from) {
  if (!from.empty()) copy_and_wait(*driver_, data(), from.data(), from.size(), size_);
}

void DeviceMemory::read(std::span<std::byte> to) const {
  if (!to.empty()) copy_and_wait(*driver_, to.data(), data(), to.size(), size_);
}

}  // namespace driftline
