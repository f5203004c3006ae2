#pragma once

#include <algorithm>
#include <cstdint>

#include "driftline/tpc/cluster.hpp"
#include "driftline/tpc/settings.hpp"

// A highly ionising particle saturates some pads, and leaves a tail on them and their neighbours that would give a
// string of false clusters. The filter follows that of O2's GPUTPCCFCheckPadBaseline of June 2026. Charges are in
// sixteenths of an ADC count.

namespace driftline::tpc {

// O2's numbers.
inline constexpr int tail_step = 32;        ///< A fragment is searched this many time bins at a time.
inline constexpr int tail_pad_reach = 5;    ///< Of a trigger, and of a link between two tails.
inline constexpr int tail_start_reach = 5;  ///< Of a link, in time bins.
inline constexpr int largest_sample = 1023;

inline bool is_above_tail_threshold(int charge, const Settings& settings) {
  return charge >= charge_steps * settings.hip_tail_threshold;
}

inline bool triggers_tail(int charge, const Settings& settings) {
  return charge >= charge_steps * settings.hip_tail_minimum && is_above_tail_threshold(charge, settings);
}

/// A pad's charge, smoothed exponentially.
class TailLevel {
 public:
  /// Takes the next time bin, and says whether the tail ends there.
  bool falls_off(int charge, const Settings& settings) {
    level_ += settings.hip_tail_alpha * (static_cast<float>(charge) / charge_steps - level_);
    return level_ < static_cast<float>(settings.hip_tail_threshold);
  }

 private:
  float level_ = largest_sample;
};

/// What is taken off one pad.
struct Tail {
  int pad;
  int start;
  int end;
  std::int64_t charge = 0;
  int top_charge = 0;

  void add(int sample) {
    charge += sample;
    top_charge = std::max(top_charge, sample);
  }
};

}  // namespace driftline::tpc
