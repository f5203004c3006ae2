#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace driftline::silicon::reference {

/// Those for which accept(item) holds when they are asked in the order of priority_of(item). They keep their own order.
template <class Items, class PriorityOf, class Accept>
Items accepted_by_merit(const Items& items, PriorityOf priority_of, Accept accept) {
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t place) { return priority_of(items[place]); });
  std::vector<bool> is_accepted(items.size());
  for (const std::size_t place : order) is_accepted[place] = accept(items[place]);
  Items accepted;
  for (std::size_t place = 0; place < items.size(); ++place) {
    if (is_accepted[place]) accepted.push_back(items[place]);
  }
  return accepted;
}

}  // namespace driftline::silicon::reference
