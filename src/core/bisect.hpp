#pragma once

#include "core/scalar_lane.hpp"

namespace driftline {

/// The first index from `first` on that is not `before(index)`, or `end`. Unlike std::partition_point it runs in
/// kernels, and is harmless on data that turn out not to be in order.
template <class Index, class Before>
DRIFTLINE_RULE Index bisect(Index first, Index end, Before before) {
  while (first < end) {
    const Index middle = first + (end - first) / 2;
    if (before(middle)) {
      first = middle + 1;
    } else {
      end = middle;
    }
  }
  return first;
}

}  // namespace driftline
