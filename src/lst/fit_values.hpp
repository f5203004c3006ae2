#pragma once

#include "core/portable_math.hpp"
#include "driftline/lst/objects.hpp"

namespace driftline::lst {

inline float chi2_of(const Fit<float>& fit) {
  return fit.chi2_across + fit.chi2_along + fit.chi2_slope + fit.chi2_seed_position + fit.chi2_seed_momentum;
}

/// Of the momentum at the closest approach to the beam line.
inline Direction direction_of(const Fit<float>& fit) { return {eta_of(fit.cot), angle_of(fit.cos_phi, fit.sin_phi)}; }

}  // namespace driftline::lst
