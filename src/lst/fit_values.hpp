#pragma once

#include "driftline/lst/objects.hpp"
#include "lst/rules/site.hpp"

namespace driftline::lst {

inline float chi2_of(const Fit<float>& fit) {
  return fit.chi2_across + fit.chi2_along + fit.chi2_slope + fit.chi2_seed_position + fit.chi2_seed_momentum;
}

/// A module gives a position and, with both hits, a slope. A seed gives as many numbers as the helix takes.
inline int degrees_of_freedom(const Track& track) {
  return track.hit_count + static_cast<int>(track.crossings.size()) - (track.seed < 0 ? 5 : 0);
}
inline int degrees_of_freedom(const Chain& chain) { return 3 * chain.length - (chain.seed < 0 ? 5 : 0); }

/// Of the momentum at the closest approach to the beam line.
inline Direction direction_of(const Fit<float>& fit) { return {eta_of(fit.cot), angle_of(fit.cos_phi, fit.sin_phi)}; }

/// Every test fails for NaN, so nothing after this has to mind it.
inline bool fits_well(const Fit<float>& fit, float max_chi2, const Windows& windows) {
  const float excess = magnitude(fit.curvature) - windows.max_curvature;
  constexpr float huge = 1e6F;
  return chi2_of(fit) < max_chi2 &&
         (excess < 0 || squared(excess) < squared(windows.triplet_sigmas) * fit.curvature_variance) &&
         fit.curvature_variance > 0 && fit.phi_variance > 0 && fit.cot_variance > 0 && fit.d0_variance > 0 &&
         fit.z0_variance > 0 &&
         magnitude(fit.cot) + magnitude(fit.d0) + magnitude(fit.z0) + fit.phi_variance + fit.cot_variance < huge;
}

}  // namespace driftline::lst
