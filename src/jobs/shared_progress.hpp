#pragma once

#include <algorithm>
#include <mutex>

#include "driftline/execution.hpp"

namespace driftline::jobs {

/// Passes on, one thread at a time, the furthest that any item has come.
class SharedProgress {
 public:
  explicit SharedProgress(const Progress& progress) : progress_(progress) {}

  void reach(double share) {
    if (!progress_) return;
    const std::scoped_lock lock(mutex_);
    furthest_ = std::max(furthest_, share);
    progress_(furthest_);
  }

 private:
  const Progress& progress_;
  std::mutex mutex_;
  double furthest_ = 0;
};

}  // namespace driftline::jobs
