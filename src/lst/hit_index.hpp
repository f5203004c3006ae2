#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "lst/rules/hit_list.hpp"

namespace driftline::lst {

/// Finds, among the objects added so far, those that share hits with another.
class HitIndex {
 public:
  /// An exhaustive index compares with every object, as a check of the lists.
  HitIndex(std::size_t hit_count, bool exhaustive) : last_entry_(hit_count, -1), exhaustive_(exhaustive) {}

  void add(std::int32_t object, const HitList& list) {
    const auto member = static_cast<std::int32_t>(members_.size());
    members_.push_back(object);
    if (exhaustive_) lists_.push_back(list);
    shared_.push_back(0);
    for (const std::int32_t hit : list.hits()) {
      entries_.push_back({member, last_entry_[hit]});
      last_entry_[hit] = static_cast<std::int32_t>(entries_.size()) - 1;
    }
  }

  void prefetch(const HitList& list) const {
    for (const std::int32_t hit : list.hits()) __builtin_prefetch(&last_entry_[hit]);
  }

  /// Whether `test(object, shared hits)` holds for any object that shares a hit.
  template <class Test>
  bool any_sharing(const HitList& list, Test test) {
    if (exhaustive_) {
      for (std::size_t member = 0; member < members_.size(); ++member) {
        const int shared = list.shared_with(lists_[member]);
        if (shared > 0 && test(members_[member], shared)) return true;
      }
      return false;
    }
    touched_.clear();
    for (const std::int32_t hit : list.hits()) {
      for (std::int32_t entry = last_entry_[hit]; entry >= 0; entry = entries_[entry].previous) {
        if (shared_[entries_[entry].member]++ == 0) touched_.push_back(entries_[entry].member);
      }
    }
    const bool found =
        std::ranges::any_of(touched_, [&](std::int32_t member) { return test(members_[member], shared_[member]); });
    for (const std::int32_t member : touched_) shared_[member] = 0;
    return found;
  }

 private:
  struct Entry {
    std::int32_t member;
    std::int32_t previous;
  };

  std::vector<std::int32_t> last_entry_;
  std::vector<Entry> entries_;
  std::vector<std::int32_t> members_;
  std::vector<HitList> lists_;
  std::vector<int> shared_;
  std::vector<std::int32_t> touched_;
  bool exhaustive_;
};

}  // namespace driftline::lst
