#include "gpu/device.hpp"

#include <algorithm>
#include <exception>
#include <thread>

namespace driftline::gpu {
namespace {

constexpr int most_jobs_in_flight = 8;

std::size_t memory_for(const Execution& execution, const Driver& driver) {
  driver.make_current();
  // The rest is left to the kernels' stacks, and to results that stay on the device.
  return execution.device_memory > 0 ? execution.device_memory : driver.free_bytes() / 4 * 3;
}

}  // namespace

Device::Device(const Execution& execution, int threads)
    : driver_(driver_for(execution)),
      jobs_in_flight_(std::min(threads, most_jobs_in_flight)),
      budget_{*driver_, memory_for(execution, *driver_), [this] { drop_idle_queues(); }},
      tables_(std::make_unique<Queue>(budget_)) {}

void Device::drop_idle_queues() const {
  const std::scoped_lock lock(mutex_);
  idle_.clear();
}

void Device::run(const std::function<void(Queue&)>& job) const {
  driver_->make_current();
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
  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min<std::size_t>(count, in_flight)) helpers.emplace_back(work);
    work();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace driftline::gpu
