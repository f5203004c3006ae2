#pragma once

#include "driftline/lst/objects.hpp"
#include "driftline/lst/settings.hpp"
#include "lst/rules/measurement.hpp"

namespace driftline::lst {

DRIFTLINE_RULE float chi2_of(const Fit<float>& fit) {
  return fit.chi2_across + fit.chi2_along + fit.chi2_slope + fit.chi2_seed_position + fit.chi2_seed_momentum;
}

/// A module gives a position and, with both hits, a slope. A seed gives as many numbers as the helix takes.
DRIFTLINE_RULE int degrees_of_freedom(int hits, int modules, std::int32_t seed) {
  return hits + modules - (seed < 0 ? 5 : 0);
}
template <class AnyTrack>
DRIFTLINE_RULE int degrees_of_freedom(const AnyTrack& track) {
  return degrees_of_freedom(track.hit_count, static_cast<int>(track.crossings.size()), track.seed);
}
DRIFTLINE_RULE int degrees_of_freedom(const Chain& chain) {
  return degrees_of_freedom(2 * chain.length, chain.length, chain.seed);
}

/// That of a chain or track, if there is no classifier.
template <class Object>
DRIFTLINE_RULE float plain_score(const Object& object) {
  return -chi2_of(object.fit) / to_float(degrees_of_freedom(object));
}

/// Of the momentum at the closest approach to the beam line.
DRIFTLINE_RULE Direction direction_of(const Fit<float>& fit) {
  return {eta_of(fit.cot), angle_of(fit.cos_phi, fit.sin_phi)};
}

/// Every test fails for NaN, so nothing after this has to mind it.
template <class Object>
DRIFTLINE_RULE bool fits_well(const Object& object, const Settings& settings, const Cuts& cuts) {
  const Fit<float>& fit = object.fit;
  const float excess = magnitude(fit.curvature) - cuts.max_curvature;
  constexpr float huge = 1e6F;
  return chi2_of(fit) < settings.max_chi2 * to_float(degrees_of_freedom(object)) &&
         (excess < 0 || squared(excess) < squared(cuts.triplet_sigmas) * fit.curvature_variance) &&
         fit.curvature_variance > 0 && fit.phi_variance > 0 && fit.cot_variance > 0 && fit.d0_variance > 0 &&
         fit.z0_variance > 0 &&
         magnitude(fit.cot) + magnitude(fit.d0) + magnitude(fit.z0) + fit.phi_variance + fit.cot_variance < huge;
}

}  // namespace driftline::lst
