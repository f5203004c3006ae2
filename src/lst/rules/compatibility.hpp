#pragma once

// Cheap tests that decide which combinations are worth a fit.

#include "driftline/lst/objects.hpp"
#include "lst/rules/measurement.hpp"

namespace driftline::lst {

template <class F>
DRIFTLINE_RULE auto agree(const F& difference, const F& variance, float sigmas) {
  return squared(difference) < squared(sigmas) * variance;
}

/// Two segments that share a mini-doublet must have one dip, and the circle through the three anchors must be
/// above the threshold and the one that their mini-doublets see.
template <class F>
DRIFTLINE_RULE Verdict<F> continues(const Chord<F>& inner, const Chord<F>& outer, const Cuts& cuts) {
  // The anchor that both chords share enters their difference twice over, which adds up to half to its variance.
  constexpr float shared_anchor = 1.5F;
  const float sigmas = cuts.triplet_sigmas;
  const F per_span = 2.0F / (inner.length + outer.length);
  const F sine = inner.x * outer.y - inner.y * outer.x;
  const F curvature = sine * (1.0F + 0.125F * squared(sine)) * per_span;
  const F steepness = 1.0F + magnitude(inner.cot * outer.cot);
  const F kink = kink_variance(curvature, F(2 * cuts.layer_material), cuts);
  const F variance = (shared_anchor * (inner.direction_variance + outer.direction_variance) + kink) * squared(per_span);
  const F excess = magnitude(curvature) - cuts.max_curvature;
  const F dip =
      squared(inner.cot - outer.cot) / (shared_anchor * (inner.cot_variance + outer.cot_variance) + kink * steepness);
  const F first = squared(curvature - inner.curvature) / (variance + inner.curvature_variance);
  const F second = squared(curvature - outer.curvature) / (variance + outer.curvature_variance);
  return {dip < sigmas * sigmas && first < sigmas * sigmas && second < sigmas * sigmas &&
              (excess < 0.0F || agree(excess, variance, sigmas)),
          dip + first + second + bend_cost(curvature, cuts)};
}

/// A chi-square of curvature and dip.
DRIFTLINE_RULE float disagreement(const Fit<float>& a, const Fit<float>& b) {
  return squared(a.curvature - b.curvature) / (a.curvature_variance + b.curvature_variance) +
         squared(a.cot - b.cot) / (a.cot_variance + b.cot_variance);
}

/// For two triplets that share a mini-doublet.
DRIFTLINE_RULE bool continues(const Fit<float>& inner, const Fit<float>& outer, const Cuts& cuts) {
  return agree(inner.curvature - outer.curvature, inner.curvature_variance + outer.curvature_variance,
               cuts.quintuplet_sigmas) &&
         agree(inner.cot - outer.cot, inner.cot_variance + outer.cot_variance, cuts.quintuplet_sigmas);
}

/// In all but the azimuth, which callers look up in an index.
DRIFTLINE_RULE bool same_helix(const Fit<float>& a, const Fit<float>& b, float sigmas) {
  return agree(a.z0 - b.z0, a.z0_variance + b.z0_variance, sigmas) &&
         agree(a.curvature - b.curvature, a.curvature_variance + b.curvature_variance, sigmas) &&
         agree(a.cot - b.cot, a.cot_variance + b.cot_variance, sigmas) &&
         agree(a.d0 - b.d0, a.d0_variance + b.d0_variance, sigmas);
}

}  // namespace driftline::lst
