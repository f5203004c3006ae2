#pragma once

#include <atomic>

#include "core/executor.hpp"

namespace driftline {

/// Threads for jobs that may run side by side. Splitting a step has a cost, so it is done only while threads are idle.
class SharedThreads {
 public:
  explicit SharedThreads(int threads) : all_(threads) {}

  /// Counts as one job while it lives.
  class Occupant {
   public:
    explicit Occupant(const SharedThreads& threads) : jobs_(threads.jobs_) { ++jobs_; }
    ~Occupant() { --jobs_; }
    Occupant(const Occupant&) = delete;
    Occupant& operator=(const Occupant&) = delete;

   private:
    std::atomic<int>& jobs_;
  };

  [[nodiscard]] const Executor& all() const { return all_; }
  [[nodiscard]] const Executor& for_a_step() const { return jobs_ < all_.threads_here() ? all_ : callers_own_; }

 private:
  Executor all_;
  Executor callers_own_{1};
  mutable std::atomic<int> jobs_ = 0;
};

}  // namespace driftline
