#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "gpu/queue.hpp"

namespace driftline::gpu {

/// A finder's hold on a GPU: its tables, and queues that keep their memory between jobs. Safe to share between threads.
class Device {
 public:
  /// Throws InputError if there is no such GPU.
  Device(const Execution& execution, int threads);

  [[nodiscard]] const std::shared_ptr<const Driver>& driver() const { return driver_; }
  [[nodiscard]] std::size_t memory() const { return budget_.limit; }
  [[nodiscard]] int jobs_in_flight() const { return jobs_in_flight_; }

  /// What `upload(queue)` puts on the device stays for as long as this object does.
  template <class Upload>
  auto keep(Upload upload) {
    const CurrentDevice current(*driver_);
    auto tables = upload(*tables_);
    tables_->settle();
    return tables;
  }

  /// Returns once the device has finished it. The device is the thread's current one meanwhile.
  void run(const std::function<void(Queue&)>& job) const;

 private:
  void drop_idle_queues() const;

  std::shared_ptr<const Driver> driver_;
  int jobs_in_flight_;
  mutable Budget budget_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Queue>> idle_;
  std::unique_ptr<Queue> tables_;
};

/// Starts the jobs in order, several at a time, so that the copies of one overlap the kernels of another. The threads
/// are those of the caller's arena if it has one. Throws what the earliest job that failed threw.
void run_each(std::size_t count, int in_flight, const std::function<void(std::size_t)>& job);

}  // namespace driftline::gpu
