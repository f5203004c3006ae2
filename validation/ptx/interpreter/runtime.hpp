#pragma once

// The calls of the CUDA runtime, to be linked in place of cudart_static. A call that runtime_*.cpp lack fails the link
// by its name. Misuse is a fault and not an error code, so that nothing can swallow it.

#include <cuda_runtime_api.h>

#include <deque>
#include <functional>
#include <mutex>
#include <optional>

#include "device.hpp"

namespace ptxsim {

inline constexpr int gpu_count = 2;
inline thread_local int current_gpu = 0;

using Task = std::function<void()>;

/// Captured from one stream, and so a plain list. It serves as the executable graph too.
using Graph = std::vector<Task>;

/// Runs nothing until something waits for it, which is as late as CUDA allows.
struct Stream {
  void add(Task task) { capture ? capture->push_back(std::move(task)) : waiting.push_back(std::move(task)); }
  [[nodiscard]] u64 end() const { return started + waiting.size(); }

  void run_until(u64 place) {
    while (started < place) {
      const Task task = std::move(waiting.front());
      waiting.pop_front();
      ++started;
      task();
    }
  }
  void finish() { run_until(end()); }

  int gpu = current_gpu;
  std::deque<Task> waiting;
  u64 started = 0;
  std::optional<Graph> capture;
  bool capture_is_relaxed = false;
};

/// A place in a stream, once it has been recorded.
struct Event {
  void reach() const {
    if (stream) stream->run_until(place);
  }

  int gpu = current_gpu;
  std::shared_ptr<Stream> stream;
  u64 place = 0;
};

struct Allocation {
  int gpu;
  bool is_managed;
};

struct Runtime {
  std::recursive_mutex mutex;
  std::map<const void*, Kernel*> kernels;  ///< By the address of the host's stub.
  std::map<cudaStream_t, std::shared_ptr<Stream>> streams;
  std::map<const char*, std::size_t> pinned;
  std::map<const void*, Allocation> allocations;
  bool has_context[gpu_count] = {};
};

/// Holds the one lock for the length of a call, and names the call in faults.
class Call {
 public:
  explicit Call(const char* name) : name_(name) {}

  [[noreturn]] void fail(const std::string& why) const { fault(name_ + (": " + why)); }

  [[nodiscard]] const std::shared_ptr<Stream>& stream(cudaStream_t handle) const {
    const auto found = runtime.streams.find(handle);
    if (found == runtime.streams.end()) fail("unsupported: a default stream, or one that is not open");
    return found->second;
  }
  [[nodiscard]] const std::shared_ptr<Stream>& uncaptured_stream(cudaStream_t handle) const {
    if (stream(handle)->capture) fail("unsupported while the stream is being captured");
    return stream(handle);
  }
  [[nodiscard]] Kernel& kernel(const void* stub) const {
    const auto found = runtime.kernels.find(stub);
    if (found == runtime.kernels.end()) fail("not a kernel");
    parse(*found->second);
    return *found->second;
  }
  [[nodiscard]] bool is_pinned(const void* address) const {
    const auto* byte = static_cast<const char*>(address);
    const auto after = runtime.pinned.upper_bound(byte);
    return after != runtime.pinned.begin() && byte < std::prev(after)->first + std::prev(after)->second;
  }

  /// CUDA allows allocations during a capture only in the relaxed mode.
  void log_allocation(const char* what, std::size_t bytes = 0) const {
    for (const auto& [handle, open] : runtime.streams)
      if (open->capture && !open->capture_is_relaxed) fail("unsupported while a stream is being captured");
    open_context();
    gpu.log_call(what, bytes);
  }
  void open_context() const { runtime.has_context[current_gpu] = true; }
  void finish_all_streams() const {
    for (const auto& [handle, open] : runtime.streams) open->finish();
  }

  Runtime& runtime = instance();
  Device& gpu = device();

 private:
  static Runtime& instance() {
    static auto* const only = new Runtime;  // Never destroyed, like the device.
    return *only;
  }

  const char* name_;
  std::lock_guard<std::recursive_mutex> lock_{runtime.mutex};
};

}  // namespace ptxsim
