#pragma once

#include <cstdint>

#include "lst/rules/site.hpp"

namespace driftline::lst {

/// A module as the finder reads it.
struct ModuleFrame {
  Vector3<float> centre;
  Vector3<float> across;
  Vector3<float> along;
  Vector3<float> normal;
  float step;         ///< From the anchor's sensor to the partner's, along the normal.
  float along_reach;  ///< Half of both cell lengths together.
  float pair_error;   ///< Of the distance across the strips between two hits.
  float across_variance;
  float along_variance;
};

struct LocalHit {
  float across;
  float along;
  std::int32_t index;
};

struct PartnerWindow {
  float across_low;
  float across_high;
  float along_low;
  float along_high;

  [[nodiscard]] DRIFTLINE_RULE bool holds(const LocalHit& hit) const {
    return hit.across >= across_low && hit.across <= across_high && hit.along > along_low && hit.along < along_high;
  }
};

/// Where a track through the anchor can cross the other sensor: between the extremes of either charge at the threshold,
/// from either end of the luminous region.
DRIFTLINE_RULE PartnerWindow partner_window(const ModuleFrame& frame, const LocalHit& anchor, const Vector3<float>& position,
                                            const Windows& windows) {
  const float radius = square_root(squared(position.x) + squared(position.y));
  const float sine = minimum(0.95F, windows.max_curvature * radius / 2 + windows.max_impact / radius);
  const float cosine = square_root(1 - sine * sine);
  const float flattening = 1 / arc_stretch(sine);
  const float facing = dot(frame.normal, position) < 0 ? -1.0F : 1.0F;
  PartnerWindow steps{1e9F, -1e9F, 1e9F, -1e9F};
  DRIFTLINE_UNROLL
  for (int corner = 0; corner < 4; ++corner) {
    const float turn = corner % 2 == 0 ? sine : -sine;
    const float rise = position.z + (corner < 2 ? windows.luminous_length : -windows.luminous_length);
    const Vector3<float> direction{position.x * cosine - position.y * turn, position.y * cosine + position.x * turn, rise * flattening};
    // A grazing track would otherwise reach the other sensor anywhere, or never.
    const float path = facing * frame.step / maximum(facing * dot(frame.normal, direction), 0.1F * radius);
    const float across = path * dot(frame.across, direction);
    const float along = path * dot(frame.along, direction);
    steps = {minimum(steps.across_low, across), maximum(steps.across_high, across), minimum(steps.along_low, along), maximum(steps.along_high, along)};
  }
  const float margin = windows.mini_doublet_sigmas * frame.pair_error;
  return {anchor.across + steps.across_low - margin, anchor.across + steps.across_high + margin,
          anchor.along + steps.along_low - frame.along_reach, anchor.along + steps.along_high + frame.along_reach};
}

}  // namespace driftline::lst
