#pragma once

#include <algorithm>
#include <atomic>
#include <vector>

#include "core/index.hpp"

namespace driftline::tracking {

/// Appends what is offered to a list, and prunes it whenever it is told that the sources so far are complete.
template <class Offer>
class BestOnCpu {
 public:
  using Item = Offer::Item;

  BestOnCpu(const Offer& offer, std::vector<Item>& list) : items(list), offer_(offer), settled_(list.size()) {}

  void add(const Item& item) { items.push_back(item); }

  /// The sources since the last call must all have one limit.
  void prune() {
    if (items.size() > settled_ + 1) keep_best(settled_, offer_.most(items[settled_].from));
    settled_ = items.size();
  }

  std::vector<Item>& items;  ///< Vector forms append to it themselves, in order.

 private:
  void keep_best(std::size_t first, std::size_t most) {
    while (first + most < items.size() && items[first].from != items[first + most].from) ++first;
    if (first + most >= items.size()) return;

    const auto is_better = [&](const Item& a, const Item& b) { return offer_.is_better(a, b); };
    std::size_t kept = first;
    for (std::size_t end = first; first < items.size(); first = end) {
      while (end < items.size() && items[first].from == items[end].from) ++end;
      const bool too_many = end - first > most;
      if (too_many) {
        rivals_.assign(&items[first], &items[first] + (end - first));
        std::ranges::nth_element(rivals_, rivals_.begin() + static_cast<std::ptrdiff_t>(most), is_better);
      }
      for (std::size_t place = first; place < end; ++place) {
        if (!too_many || is_better(items[place], rivals_[most])) items[kept++] = items[place];
      }
    }
    std::atomic_ref(*offer_.pruned).fetch_add(items.size() - kept, std::memory_order_relaxed);
    items.resize(kept);
  }

  const Offer& offer_;
  std::size_t settled_;
  std::vector<Item> rivals_;
};

/// What a vector form does the quick way.
template <class Offer, class Source>
void offer_one_by_one(const Offer& offer, Range<Source> sources, BestOnCpu<Offer>& best) {
  for (const Source source : sources) {
    const std::ptrdiff_t before = std::ssize(best.items);
    offer(source, best);
    if (std::ssize(best.items) > before + 1)
      std::ranges::sort(best.items.begin() + before, best.items.end(), {},
                        [](const auto& item) { return item.to.value; });
    best.prune();
  }
}

}  // namespace driftline::tracking
