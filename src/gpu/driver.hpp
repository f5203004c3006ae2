#pragma once

// All that the launcher needs of a GPU's runtime, beside starting kernels.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "driftline/device.hpp"

namespace driftline::gpu {

enum class Memory : std::uint8_t { device, pinned };

struct SortTask {
  const std::uint64_t* keys;
  const std::uint32_t* values;
  std::uint64_t* sorted_keys;
  std::uint32_t* sorted_values;
  int count;
  int bits;
};

/// Runs what it is given in order, beside the host and other streams.
class Stream {
 public:
  virtual ~Stream() = default;

  /// What kernels are launched on. Null if they run on the processor.
  [[nodiscard]] virtual void* handle() const = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(void* to, int byte, std::size_t bytes) = 0;
  virtual void wait() = 0;

  // Without scratch memory these two do nothing but return how much they need.
  virtual std::size_t scan(std::span<std::byte> scratch, std::uint32_t* values, int count) = 0;
  virtual std::size_t sort(std::span<std::byte> scratch, const SortTask& task) = 0;
};

/// One device. Safe to share between threads.
class Driver {
 public:
  virtual ~Driver() = default;

  /// A thread calls this before it allocates, or opens or uses a stream.
  virtual void make_current() const = 0;
  /// Null if there is no room.
  [[nodiscard]] virtual void* allocate(Memory memory, std::size_t bytes) const = 0;
  virtual void release(Memory memory, void* start) const noexcept = 0;
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;
  [[nodiscard]] virtual bool is_pinned(const void* start) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Stream> open_stream() const = 0;
};

/// Throws InputError if the back end is no GPU's, or if there is no such GPU.
std::shared_ptr<const Driver> driver_for(const Execution& execution);

std::shared_ptr<const Driver> cuda_driver(int device);
std::shared_ptr<const Driver> host_driver();

/// Throws DeviceError if the last launch on this thread was refused.
void check_launch();

/// Scans saturate, so that a total which is too large cannot wrap round to one that fits.
constexpr std::uint32_t saturating_sum(std::uint32_t a, std::uint32_t b) { return a + b < a ? UINT32_MAX : a + b; }

}  // namespace driftline::gpu
