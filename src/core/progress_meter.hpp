#pragma once

#include <cstddef>
#include <mutex>

#include "driftline/execution.hpp"

namespace driftline {

/// Adds up the work that threads finish and reports it, one thread at a time.
class ProgressMeter {
 public:
  ProgressMeter(const Progress& progress, std::size_t total) : progress_(progress), total_(total) {}

  void advance(std::size_t amount) {
    if (!progress_ || amount == 0) return;
    const std::scoped_lock lock(mutex_);
    done_ += amount;
    progress_(static_cast<double>(done_) / static_cast<double>(total_));
  }

 private:
  const Progress& progress_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::mutex mutex_;
};

}  // namespace driftline
