#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace driftline {

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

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

  /// Replaces `results` by what `work(first, end, results)` appends for stretches of `grain` items, in their order.
  template <class Results, class Work>
  void collect(std::size_t count, std::size_t grain, Results& results, Work work) const {
    results.clear();
    const auto work_on = [&](std::size_t part, Results& to) {
      work(part * grain, std::min(count, (part + 1) * grain), to);
    };
    const std::size_t part_count = (count + grain - 1) / grain;
    if (threads_ == 1 || part_count == 1) {
      for (std::size_t part = 0; part < part_count; ++part) work_on(part, results);
      return;
    }
    std::vector<Results> parts(part_count);
    for_each(part_count, [&](std::size_t part) { work_on(part, parts[part]); });
    for (const Results& part : parts) append(results, part);
  }

  /// Parallel work between a serial start and a serial end, both in the same order. Each step is told which of
  /// `slots` the item occupies, so memory is bounded by the slots rather than by the items.
  struct Pipeline {
    std::size_t slots;
    std::function<bool(std::size_t)> start;  ///< Returns false when there are no more items.
    std::function<void(std::size_t)> work;
    std::function<void(std::size_t)> finish;
  };
  void run(const Pipeline& pipeline) const;
  /// For a program's outermost loop. Any executor that a step calls uses these threads instead of its own, so a thread
  /// without an item helps with the others'. No step may throw: that would cut the other items' inner loops short.
  void host(const Pipeline& pipeline) const;

 private:
  struct Arena;
  void enter(const std::function<void()>& action) const;

  int threads_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace driftline
