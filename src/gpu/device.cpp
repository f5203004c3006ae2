#include "gpu/device.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <exception>
#include <thread>
#include <utility>

#include "core/executor.hpp"
#include "gpu/warp.hpp"

namespace driftline::gpu {
namespace {

constexpr int most_jobs_in_flight = 8;

std::size_t memory_for(const Execution& execution, const Driver& driver) {
  // The rest is left to the kernels' stacks, and to results that stay on the device.
  return execution.device_memory > 0 ? execution.device_memory : driver.free_bytes() / 4 * 3;
}

/// On the processor, jobs take both widths of a warp in turn. The turns have no period for a loop to fall in with.
class HostWarpWidth {
 public:
  HostWarpWidth() : outer_(std::exchange(host_warp_width, std::popcount(jobs++) % 2 == 0 ? widest_warp : 32)) {}
  ~HostWarpWidth() { host_warp_width = outer_; }
  HostWarpWidth(const HostWarpWidth&) = delete;
  HostWarpWidth& operator=(const HostWarpWidth&) = delete;

 private:
  static inline std::atomic<unsigned> jobs = 0;
  int outer_;
};

}  // namespace

Device::Device(const Execution& execution, int threads)
    : driver_(driver_for(execution)),
      jobs_in_flight_(std::min(threads, most_jobs_in_flight)),
      budget_{*driver_, memory_for(execution, *driver_), [this] { drop_idle_queues(); },
              std::getenv("DRIFTLINE_SEPARATE_ARRAYS") != nullptr},
      tables_(std::make_unique<Queue>(budget_)) {}

void Device::drop_idle_queues() const {
  const std::scoped_lock lock(mutex_);
  idle_.clear();
}

void Device::run(const std::function<void(Queue&)>& job) const {
  const CurrentDevice current(*driver_);
  const HostWarpWidth width;
  std::unique_ptr<Queue> queue;
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    queue = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!queue) queue = std::make_unique<Queue>(budget_);
  job(*queue);  // If it fails, the queue goes and frees its memory.
  (*queue).reset();
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(queue));
}

void run_each(std::size_t count, int in_flight, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::exception_ptr> failures(count);
  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        job(index);
      } catch (...) {
        failures[index] = std::current_exception();
        next = count;
      }
    }
  };
  const std::size_t threads = std::min<std::size_t>(count, in_flight);
  if (threads > 1 && is_in_an_arena()) {
    Executor(in_flight).for_each(threads, [&](std::size_t) { work(); });
  } else {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < threads) {
      helpers.emplace_back([&] {
        CurrentDevice::keeps_next = true;
        work();
      });
    }
    work();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace driftline::gpu
