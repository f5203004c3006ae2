#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace driftline {

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

/// The one place where threads are started. With one thread everything runs in the caller, without oneTBB. Otherwise
/// work stays in the caller's arena, and only a caller that has none and wants less than the whole machine is lent one.
class Executor {
 public:
  /// 0 takes every core that the process may use, and no number takes more.
  explicit Executor(int threads);
  ~Executor();
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  [[nodiscard]] int threads() const { return threads_; }
  /// Fewer, if the calling thread's arena has fewer.
  [[nodiscard]] int threads_here() const;

  void for_each(std::size_t count, const std::function<void(std::size_t)>& work) const;

  /// Replaces `results` by what `work(first, end, results)` appends for stretches of `grain` items, in their order.
  template <class Results, class Work>
  void collect(std::size_t count, std::size_t grain, Results& results, Work work) const {
    results.clear();
    const auto work_on = [&](std::size_t part, Results& to) {
      work(part * grain, std::min(count, (part + 1) * grain), to);
    };
    const std::size_t part_count = (count + grain - 1) / grain;
    if (threads_ == 1 || part_count == 1 || threads_here() == 1) {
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
  /// For a program's outermost loop, which always has an arena of its own. Any executor that a step calls stays in
  /// that, so a thread without an item helps with the others'.
  void host(const Pipeline& pipeline) const;

 private:
  struct Limit;
  enum class Venue : std::uint8_t { whole_arena, part_of_arena, own_arena };
  [[nodiscard]] Venue venue() const;

  int threads_;
  std::unique_ptr<Limit> limit_;
};

/// Whether the calling thread runs a oneTBB task or has entered an arena. Outside any task, oneTBB does not tell an
/// arena as wide as the machine from none.
bool is_in_an_arena();

}  // namespace driftline
