#pragma once

// Two tracks that share no hit may still be one particle, such as its inner and its outer part. They are, if their
// helices agree in every parameter. docs/lst-derivations.md#ambiguity-resolution

#include "tracking/fit/fit_values.hpp"

namespace driftline::tracking {

/// Tuned: helices that differ by more in azimuth, or in cot / (1 + |cot|), are two however large their errors.
inline constexpr float same_track_angle = 0.03F;

/// All that is_same_track() accepts lie this near.
DRIFTLINE_RULE Direction same_track_reach() {
  constexpr float eta_per_angle = 1.6F;  // Margin: (1 + |cot|) d eta / d cot is at most the root of two.
  return {eta_per_angle * same_track_angle, same_track_angle};
}

DRIFTLINE_RULE bool is_same_track(const Fit<float>& own, const Fit<float>& other, float sigmas) {
  if (!(magnitude(other.cot - own.cot) <= same_track_angle * (1 + magnitude(own.cot))) ||
      !same_helix(own, other, sigmas))
    return false;
  const float turn = angle_between(angle_of(own.cos_phi, own.sin_phi), angle_of(other.cos_phi, other.sin_phi));
  return turn <= same_track_angle && agree(turn, own.phi_variance + other.phi_variance, sigmas);
}

}  // namespace driftline::tracking
