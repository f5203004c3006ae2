#pragma once

// All that the launcher needs of a GPU's runtime, beside starting kernels.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "driftline/after.hpp"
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

/// Launches, copies and fills with their arguments, which cost the host one call together.
class Graph {
 public:
  virtual ~Graph() = default;

  /// On the stream that recorded it.
  virtual void launch() const = 0;
};

/// Runs what it is given in order, beside the host and other streams.
class Stream {
 public:
  virtual ~Stream() = default;

  /// What kernels are launched on. Null if they run on the processor.
  [[nodiscard]] virtual void* handle() const = 0;
  /// That of the kernels that it is given now.
  [[nodiscard]] virtual int warp_width() const = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void fill(void* to, int byte, std::size_t bytes) = 0;
  virtual void wait() = 0;
  /// What it is given next waits for the caller's work. The host does not.
  virtual void start(const After& after) = 0;
  /// What give_work() gives the stream is not run, but recorded. It must not wait.
  [[nodiscard]] virtual std::unique_ptr<Graph> record(const std::function<void()>& give_work) = 0;
  /// Takes a kernel that runs on the processor, if there is no handle.
  virtual void play(std::function<void()> kernel) = 0;

  // Without scratch memory these two do nothing but return how much they need.
  virtual std::size_t scan(std::span<std::byte> scratch, std::uint32_t* values, int count) = 0;
  virtual std::size_t sort(std::span<std::byte> scratch, const SortTask& task) = 0;
};

/// One device. Safe to share between threads. No call changes a thread's current device.
class Driver {
 public:
  virtual ~Driver() = default;

  /// Null if there is no room.
  [[nodiscard]] virtual void* allocate(Memory memory, std::size_t bytes) const = 0;
  virtual void release(Memory memory, void* start) const noexcept = 0;
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;
  [[nodiscard]] virtual bool is_pinned(const void* start) const = 0;
  /// On this device or another, or managed.
  [[nodiscard]] virtual bool is_on_device(const void* start) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Stream> open_stream() const = 0;

  /// Throws InputError, which starts with `name`, unless both ends of `values` are this device's or managed memory.
  template <class T>
  void require_on_device(std::span<T> values, std::string_view name) const {
    if (values.empty()) return;
    require_byte(&std::as_bytes(values).front(), name);
    require_byte(&std::as_bytes(values).back(), name);
  }

 private:
  friend class CurrentDevice;

  /// Returns the device that was current.
  [[nodiscard]] virtual int make_current() const = 0;
  virtual void restore(int former) const noexcept = 0;
  virtual void require_byte(const std::byte* byte, std::string_view name) const = 0;
};

/// Makes a device the thread's current one while it lasts. A thread needs one to give work to a stream.
class CurrentDevice {
 public:
  explicit CurrentDevice(const Driver& driver);
  ~CurrentDevice();
  CurrentDevice(const CurrentDevice&) = delete;
  CurrentDevice& operator=(const CurrentDevice&) = delete;

  /// Set by a new thread of our own. It starts on GPU 0, and to go back there would open a context on that card.
  static inline thread_local bool keeps_next = false;

 private:
  const Driver& driver_;
  int former_;
  bool restores_;
};

/// Throws InputError if the back end is no GPU's, or if there is no such GPU.
std::shared_ptr<const Driver> driver_for(const Execution& execution);

/// The name of the back end whose runtime this build has. Empty if it has none.
std::string_view built_backend();
std::shared_ptr<const Driver> runtime_driver(int device);
std::shared_ptr<const Driver> host_driver();

/// Throws DeviceError if the last launch on this thread was refused.
void check_launch();

/// Scans saturate, so that a total which is too large cannot wrap round to one that fits.
struct SaturatingSum {
  constexpr std::uint32_t operator()(std::uint32_t a, std::uint32_t b) const { return a + b < a ? UINT32_MAX : a + b; }
};

}  // namespace driftline::gpu
