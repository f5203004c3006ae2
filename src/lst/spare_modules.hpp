#pragma once

#include <mutex>
#include <vector>

#include "driftline/lst/candidate.hpp"

namespace driftline::lst {

/// Each candidate owns a list of modules. When a reused result shrinks, the lists that it sheds wait here for the next
/// that grows. Safe to share between threads.
class SpareModules {
 public:
  void resize(std::vector<Candidate>& candidates, std::size_t count) {
    std::size_t place = candidates.size();
    if (count > place) candidates.resize(count);
    {
      const std::scoped_lock lock(mutex_);
      for (; place > count && lists_.size() < most_lists; --place)
        lists_.push_back(std::move(candidates[place - 1].modules));
      for (; place < count && !lists_.empty(); ++place) {
        candidates[place].modules = std::move(lists_.back());
        lists_.pop_back();
      }
    }
    candidates.resize(count);
  }

 private:
  /// Margin: those of some tens of busy events. It bounds what results from elsewhere can leave behind.
  static constexpr std::size_t most_lists = 100'000;

  std::mutex mutex_;
  std::vector<std::vector<ModuleHits>> lists_;
};

}  // namespace driftline::lst
