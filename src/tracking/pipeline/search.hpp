#pragma once

// An offer's walk through long lists, in a form that the threads of a GPU's warp can share.

#include "tracking/detector/direction_grid.hpp"

namespace driftline::tracking {

/// for_each_run(visit) calls visit(Range) for each list. is_near(place) is a cheap test, and for those that pass it
/// try_one(place, kept) calls kept.add(item) at most once.
template <class Best, class ForEachRun, class IsNear, class TryOne>
DRIFTLINE_RULE void search(Best& best, const ForEachRun& for_each_run, const IsNear& is_near, const TryOne& try_one) {
  if constexpr (requires { requires Best::shares_searches; }) {
    best.search(for_each_run, is_near, try_one);
  } else {
    for_each_run([&](auto run) {
      for (const auto place : run) {
        if (is_near(place)) try_one(place, best);
      }
    });
  }
}

/// With try_one(object, kept) for the grid's objects within `reach` of `centre`.
template <class Best, class Id, class TryOne>
DRIFTLINE_RULE void search_near(Best& best, const DirectionGrid<Id>& grid, const Direction& centre,
                                const Direction& reach, const TryOne& try_one) {
  const auto for_each_run = [&](const auto& visit) {
    static_cast<void>(grid.cells.any_run_near(centre, reach, [&](Range<CellId> cells) {
      visit(grid.headings.ranges[cells]);
      return false;
    }));
  };
  search(
      best, for_each_run, [&](Place place) { return is_near(grid.headings.items[place].direction, centre, reach); },
      [&](Place place, auto& kept) { try_one(grid.headings.items[place].object, kept); });
}

}  // namespace driftline::tracking
