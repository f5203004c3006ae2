#pragma once

#include <vector>

#include "driftline/tpc/geometry.hpp"

namespace driftline::tpc {

struct PadValue {
  Pad pad;
  float value;
};

/// What differs from pad to pad. A pad may be listed once in each list, in any order.
struct Calibration {
  std::vector<PadValue> gains;      ///< Factors on the charge, clamped to 0..2 and then counted. Other pads have 1.
  std::vector<PadValue> pedestals;  ///< In ADC counts. Other pads have Settings::pedestal.
  /// The list serves every sector, whichever its entries name.
  bool gains_for_every_sector = false;
  bool pedestals_for_every_sector = false;
};

}  // namespace driftline::tpc
