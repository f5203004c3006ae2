#pragma once

#include "core/scalar_lane.hpp"

namespace driftline::tpc {

/// The cells around one centre, by their offsets in pad and time.
template <class T, int PadReach, int TimeReach>
struct Neighbourhood {
  T cells[2 * TimeReach + 1][2 * PadReach + 1];

  DRIFTLINE_RULE T& operator()(int dp, int dt) { return cells[dt + TimeReach][dp + PadReach]; }
  DRIFTLINE_RULE const T& operator()(int dp, int dt) const { return cells[dt + TimeReach][dp + PadReach]; }
};

/// A cluster depends on no cell further in time from its peak.
inline constexpr int time_reach = 8;
/// The same for the shared charge of a cell.
inline constexpr int sharing_time_reach = 6;

DRIFTLINE_RULE constexpr int sign(int value) { return static_cast<int>(value > 0) - static_cast<int>(value < 0); }

/// Whether an offset lies beyond the centre and its eight neighbours.
DRIFTLINE_RULE constexpr bool is_outer(int dp, int dt) { return dp != sign(dp) || dt != sign(dt); }

}  // namespace driftline::tpc
