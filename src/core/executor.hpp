#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace driftline {

/// The one place where threads are started. With one thread everything runs in the caller, without oneTBB.
class Executor {
 public:
  /// 0 takes every core that the process may use, and no number takes more.
  explicit Executor(int threads);
  ~Executor();
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  [[nodiscard]] int threads() const { return threads_; }

  void for_each(std::size_t count, const std::function<void(std::size_t)>& work) const;

  /// Parallel work between a serial start and a serial end, both in the same order. Each step is told which of
  /// `slots` the item occupies, so memory is bounded by the slots rather than by the items.
  struct Pipeline {
    std::size_t slots;
    std::function<bool(std::size_t)> start;  ///< Returns false when there are no more items.
    std::function<void(std::size_t)> work;
    std::function<void(std::size_t)> finish;
  };
  void run(const Pipeline& pipeline) const;

 private:
  struct Arena;
  int threads_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace driftline
