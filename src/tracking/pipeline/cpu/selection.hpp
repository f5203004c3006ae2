#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <vector>

#include "tracking/pipeline/runner.hpp"

namespace driftline::tracking {

/// Greedy selection in turn. Only the accepted objects are indexed, in a linked list for each key.
class SelectionOnCpu {
 public:
  template <class Id, class Rule>
  void run(Rows<Id> rows, const Rule& rule) {
    Rank<Id>::require_room_for(rows);
    ranks_.resize(rows.bound);
    for (const Id id : rows) ranks_[id.value] = Rank<Id>::of(rule.priority(id), id);
    hwy::VQSort(ranks_.data(), ranks_.size(), hwy::SortAscending{});
    last_entry_.assign(rule.keys().bound, -1);
    entries_.clear();
    const auto ranked = [&](std::size_t place) { return Rank<Id>::id_in(ranks_[std::min(place, ranks_.size() - 1)]); };
    for (std::size_t place = 0; place < ranks_.size(); ++place) {
      // The order of merit is a random one in memory.
      constexpr std::size_t objects_ahead = 8;
      rule.prefetch(ranked(place + objects_ahead));
      const Id id = ranked(place);
      const bool accepted = !rule.is_beaten(id, Rivals<Id>{*this});
      rule.settle(id, accepted);
      if (!accepted) continue;
      rule.for_each_key(id, [&](auto key) {
        entries_.push_back({id.value, last_entry_[key.value]});
        last_entry_[key.value] = static_cast<std::int32_t>(entries_.size()) - 1;
      });
    }
  }

 private:
  struct Entry {
    std::int32_t holder;
    std::int32_t previous;
  };

  template <class Id>
  struct Rivals {
    const SelectionOnCpu& accepted;

    template <class Key, class Test>
    [[nodiscard]] bool any_on(Key key, Test test) const {
      for (std::int32_t entry = accepted.last_entry_[key.value]; entry >= 0;
           entry = accepted.entries_[entry].previous) {
        if (test(Id{accepted.entries_[entry].holder})) return true;
      }
      return false;
    }
  };

  std::vector<std::uint64_t> ranks_;
  std::vector<std::int32_t> last_entry_;
  std::vector<Entry> entries_;
};

}  // namespace driftline::tracking
