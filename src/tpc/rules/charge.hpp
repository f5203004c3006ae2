#pragma once

#include <cfloat>

#include "core/scalar_lane.hpp"
#include "driftline/tpc/cluster.hpp"

namespace driftline::tpc {

inline constexpr int charge_bits = 14;
inline constexpr int max_charge = (1 << charge_bits) - 1;

struct Readout {
  bool suppresses;  ///< There is a pedestal or a threshold.
  float threshold;
  float scale;
};

/// Zero suppression would remove a negative charge anyway, so only without it is one a fault.
template <class F>
DRIFTLINE_RULE auto is_valid_charge(const F& raw, const Readout& readout) {
  return raw >= (readout.suppresses ? -FLT_MAX : 0.0F) && raw <= FLT_MAX;
}

/// `signal` is the charge above the pedestal. Applies only if the readout suppresses.
template <class F>
DRIFTLINE_RULE auto survives_suppression(const F& signal, const Readout& readout) {
  return signal > 0.0F && signal >= readout.threshold;
}

/// In sixteenths, not yet truncated or saturated.
template <class F>
DRIFTLINE_RULE F corrected_charge(const F& signal, const F& gain, const Readout& readout) {
  // An overflow to infinity, times the zero gain of a dead pad, would be NaN.
  return minimum(signal * readout.scale, F(FLT_MAX)) * gain * float{charge_steps};
}

template <class F>
DRIFTLINE_RULE auto saturates(const F& corrected) {
  return corrected >= float{max_charge + 1};
}

template <class F>
DRIFTLINE_RULE auto quantise(const F& corrected) {
  return truncate_to_int(minimum(corrected, F(float{max_charge})));
}

}  // namespace driftline::tpc
