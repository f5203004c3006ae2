#pragma once

#include "lst/rules/measurement.hpp"

namespace driftline::lst {

/// A module as the finder reads it.
struct ModuleFrame {
  Vector3<float> centre;  ///< Of the anchors' sensor.
  Vector3<float> across;
  Vector3<float> along;
  Vector3<float> normal;
  float step;  ///< From the anchor's sensor to the partner's, along the normal.
  float half_width;
  float half_length;
  float along_reach;         ///< Half of both cell lengths together.
  float pair_error;          ///< Of the distance across the strips between two hits.
  float across_variance[2];  ///< Of an anchor and of a partner.
  float along_variance[2];
};

template <class F>
struct PartnerWindow {
  F across_low;
  F across_high;
  F along_low;
  F along_high;

  [[nodiscard]] DRIFTLINE_RULE auto holds(const F& across, const F& along) const {
    return across >= across_low && across <= across_high && along > along_low && along < along_high;
  }
};

/// How far a partner lies from the middle of its window, where a straight track would put it.
DRIFTLINE_RULE float cost_of(const PartnerWindow<float>& window, float across) {
  return magnitude(2 * across - window.across_low - window.across_high);
}

/// Where a track through the anchor can cross the other sensor: between the extremes of either charge at the threshold,
/// from either end of the luminous region.
template <class F>
DRIFTLINE_RULE PartnerWindow<F> partner_window(const ModuleFrame& frame, const F& across, const F& along,
                                               const Cuts& cuts) {
  const Vector3<F> position{frame.centre.x + across * frame.across.x + along * frame.along.x,
                            frame.centre.y + across * frame.across.y + along * frame.along.y,
                            frame.centre.z + across * frame.across.z + along * frame.along.z};
  const F radius = transverse(position) + 1e-3F;
  const F sine = minimum(F(0.95F), 0.5F * cuts.max_curvature * radius + cuts.max_impact / radius);
  const F cosine = square_root(1.0F - sine * sine);
  const F flattening = 1.0F / arc_stretch(sine);
  const float facing = dot(frame.normal, frame.centre) < 0 ? -1.0F : 1.0F;
  PartnerWindow<F> steps{F(1e9F), F(-1e9F), F(1e9F), F(-1e9F)};
  DRIFTLINE_UNROLL
  for (int corner = 0; corner < 4; ++corner) {
    const F turn = corner % 2 == 0 ? sine : -sine;
    const F rise = position.z + (corner < 2 ? cuts.luminous_length : -cuts.luminous_length);
    const Vector3<F> direction{position.x * cosine - position.y * turn, position.y * cosine + position.x * turn,
                               rise * flattening};
    // A grazing track would otherwise reach the other sensor anywhere, or never.
    const F path = facing * frame.step / maximum(facing * dot(direction, frame.normal), 0.1F * radius);
    const F sideways = path * dot(direction, frame.across);
    const F lengthways = path * dot(direction, frame.along);
    steps = {minimum(steps.across_low, sideways), maximum(steps.across_high, sideways),
             minimum(steps.along_low, lengthways), maximum(steps.along_high, lengthways)};
  }
  const float margin = cuts.mini_doublet_sigmas * frame.pair_error;
  return {across + steps.across_low - margin, across + steps.across_high + margin,
          along + steps.along_low - frame.along_reach, along + steps.along_high + frame.along_reach};
}

}  // namespace driftline::lst
