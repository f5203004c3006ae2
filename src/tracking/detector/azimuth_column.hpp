#pragma once

#include "tracking/vector.hpp"

namespace driftline::tracking {

/// The column of a grid that has `per_turn` of them, counted from two turns back so that it is never negative.
DRIFTLINE_RULE int azimuth_column(float phi, int per_turn) {
  return truncate_to_int((phi * (1 / (2 * pi)) + 2) * to_float(per_turn));
}

}  // namespace driftline::tracking
