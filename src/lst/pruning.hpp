#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

namespace driftline::lst {

/// In each run of items with one key, from `first` on, keeps the `most` of least cost, in their order. The earlier wins
/// a tie. Adds the number removed to `pruned`, which threads may share.
template <class T, class Key, class Cost>
void keep_best(std::vector<T>& items, std::size_t first, std::size_t most, Key key_of, Cost cost_of,
               std::size_t& pruned) {
  const auto same_key = [&](std::size_t a, std::size_t b) {
    return std::invoke(key_of, items[a]) == std::invoke(key_of, items[b]);
  };
  while (first + most < items.size() && !same_key(first, first + most)) ++first;
  if (first + most >= items.size()) return;

  using Rank = std::pair<std::remove_cvref_t<std::invoke_result_t<Cost, const T&>>, std::size_t>;
  std::vector<Rank> ranks;
  std::size_t kept = first;
  for (std::size_t end = first; first < items.size(); first = end) {
    while (end < items.size() && same_key(first, end)) ++end;
    const auto rank_of = [&](std::size_t place) { return Rank(std::invoke(cost_of, items[place]), place); };
    const bool too_many = end - first > most;
    if (too_many) {
      ranks.clear();
      for (std::size_t place = first; place < end; ++place) ranks.push_back(rank_of(place));
      std::ranges::nth_element(ranks, ranks.begin() + static_cast<std::ptrdiff_t>(most));
    }
    for (std::size_t place = first; place < end; ++place) {
      if (!too_many || rank_of(place) < ranks[most]) items[kept++] = items[place];
    }
  }
  std::atomic_ref(pruned).fetch_add(items.size() - kept, std::memory_order_relaxed);
  items.resize(kept);
}

}  // namespace driftline::lst
