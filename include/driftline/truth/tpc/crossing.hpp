#pragma once

#include <cstdint>

namespace driftline::truth {

/// A place in a pad row. Pad centres and the sampling times are integers.
struct RowPosition {
  std::uint8_t sector;
  std::uint16_t row;
  double pad;
  double time;
};

/// Where a track crossed the middle of a row, and the signal that it left there before noise and saturation.
struct RowCrossing {
  RowPosition position;  ///< The time includes the mean delay of the shaper.
  std::int32_t track;
  float sigma_pad;
  float sigma_time;
  float charge;
  float q_max;
  bool looper;
};

}  // namespace driftline::truth
