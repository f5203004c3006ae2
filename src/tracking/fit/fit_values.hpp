#pragma once

// What follows from a fit, and how two are compared. Comparisons take the parameters one at a time and their errors as
// independent.

#include "tracking/vector.hpp"

namespace driftline::tracking {

DRIFTLINE_RULE float chi2_of(const Fit<float>& fit) {
  return fit.chi2_across + fit.chi2_along + fit.chi2_slope + fit.chi2_seed_position + fit.chi2_seed_momentum;
}

/// Of the momentum at the closest approach to the beam line.
DRIFTLINE_RULE Direction direction_of(const Fit<float>& fit) {
  return {eta_of(fit.cot), angle_of(fit.cos_phi, fit.sin_phi)};
}

/// The errors of direction_of().
DRIFTLINE_RULE Direction direction_error_of(const Fit<float>& fit) {
  return {square_root(fit.cot_variance / (1 + squared(fit.cot))), square_root(fit.phi_variance)};
}

/// Every test fails for NaN, so nothing after this has to mind it.
DRIFTLINE_RULE bool is_sound(const Fit<float>& fit) {
  constexpr float huge = 1e6F;  // Margin: beyond any detector.
  return fit.curvature_variance > 0 && fit.phi_variance > 0 && fit.cot_variance > 0 && fit.d0_variance > 0 &&
         fit.z0_variance > 0 &&
         magnitude(fit.cot) + magnitude(fit.d0) + magnitude(fit.z0) + fit.phi_variance + fit.cot_variance < huge;
}

template <class F>
DRIFTLINE_RULE auto agree(const F& difference, const F& variance, float sigmas) {
  return squared(difference) < squared(sigmas) * variance;
}

/// A chi-square of curvature and dip.
DRIFTLINE_RULE float disagreement(const Fit<float>& a, const Fit<float>& b) {
  return squared(a.curvature - b.curvature) / (a.curvature_variance + b.curvature_variance) +
         squared(a.cot - b.cot) / (a.cot_variance + b.cot_variance);
}

/// In all but the azimuth, for which each caller has a window of its own.
DRIFTLINE_RULE bool same_helix(const Fit<float>& a, const Fit<float>& b, float sigmas) {
  return agree(a.z0 - b.z0, a.z0_variance + b.z0_variance, sigmas) &&
         agree(a.curvature - b.curvature, a.curvature_variance + b.curvature_variance, sigmas) &&
         agree(a.cot - b.cot, a.cot_variance + b.cot_variance, sigmas) &&
         agree(a.d0 - b.d0, a.d0_variance + b.d0_variance, sigmas);
}

}  // namespace driftline::tracking
