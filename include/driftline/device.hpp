#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "driftline/execution.hpp"

namespace driftline {

/// The GPU failed, or has too little memory for the job.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The job does not fit. The finder stays usable.
class DeviceMemoryError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// A build has at most one of the two.
bool built_with_cuda();
bool built_with_hip();

/// By Execution::device. Empty without CUDA or HIP, or a driver.
std::vector<std::string> gpu_names();

namespace gpu {
class Driver;
}

/// Bytes on the device that an Execution names. For cuda-on-host that is the processor.
class DeviceMemory {
 public:
  DeviceMemory() = default;
  DeviceMemory(std::size_t bytes, const Execution& execution);
  DeviceMemory(std::size_t bytes, std::shared_ptr<const gpu::Driver> driver);

  [[nodiscard]] void* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_from(const gpu::Driver& driver) const { return driver_.get() == &driver; }

  /// Both start at the first byte, and return when the copy is done.
  void write(std::span<const std::byte> from);
  void read(std::span<std::byte> to) const;

 private:
  std::shared_ptr<const gpu::Driver> driver_;
  std::shared_ptr<void> data_;
  std::size_t size_ = 0;
};

/// A copy of this object refers to the same memory.
template <class T>
struct DeviceArray {
  static DeviceArray copy_of(std::span<const T> values, const Execution& execution) {
    DeviceArray array{{values.size_bytes(), execution}, values.size()};
    array.memory.write(std::as_bytes(values));
    return array;
  }

  /// Only code on the device may read through it.
  [[nodiscard]] std::span<T> span() const { return {static_cast<T*>(memory.data()), size}; }

  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(size);
    memory.read(std::as_writable_bytes(std::span(values)));
    return values;
  }

  DeviceMemory memory;
  std::size_t size = 0;
};

}  // namespace driftline
