#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "tracking/detector/direction_grid.hpp"

namespace driftline::tracking {

/// A grid that owns its objects, for those that outlast an event.
template <class Id>
class DirectionIndex {
 public:
  explicit DirectionIndex(std::span<const Heading<Id>> headings) : headings_(headings.size()) {
    DRIFTLINE_EXPECT(!headings.empty());
    const auto eta_of = [](const Heading<Id>& heading) {
      return std::clamp(heading.direction.eta, -DirectionCells::max_eta, DirectionCells::max_eta);
    };
    const auto [least, most] = std::ranges::minmax(headings, {}, eta_of);
    cells_ = DirectionCells::shaped_for(headings.size(), eta_of(least), eta_of(most));
    starts_.resize(cells_.all().bound + 1);
    for (const Heading<Id>& heading : headings) ++starts_[cells_.cell_of(heading.direction).value];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const Heading<Id>& heading : headings) headings_[--starts_[cells_.cell_of(heading.direction).value]] = heading;
  }

  /// It stays valid if the index is moved.
  [[nodiscard]] DirectionGrid<Id> grid() {
    return {cells_, {column_of<Place>(headings_), {column_of<CellId>(starts_).read_only()}}};
  }

 private:
  DirectionCells cells_;
  std::vector<std::uint32_t> starts_;
  std::vector<Heading<Id>> headings_;
};

}  // namespace driftline::tracking
