#pragma once

// What the track classifier sees of a candidate. None of it names a layer.

#include "silicon/rules/classifier.hpp"
#include "silicon/rules/residual.hpp"

namespace driftline::silicon {

template <class F>
struct TrackFeatures {
  F values[track_features];
};

/// What the two sweeps of a candidate leave.
template <class F>
struct SweptTrack {
  Agreement<F> out;
  Agreement<F> in;
  Start<F> outer;
  TrackState<F> perigee;
  F impact;
  F first_radius;
  F roughness;
  F hits;
  F seed_score;
};

template <class F>
DRIFTLINE_RULE TrackFeatures<F> features_of_track(const SweptTrack<F>& track, bool is_prompt) {
  using T = TrackState<F>;
  const auto& [out, in, outer, perigee, impact, first_radius, roughness, hits, seed_score] = track;
  return {{softened_with_sign(0.25F * (in.evidence + out.evidence)),
           softened_with_sign(0.25F * in.evidence),
           softened_with_sign(0.25F * out.evidence),
           in.evidence / hits,
           in.least_evidence,
           out.least_evidence,
           rough_log2(hits),
           rough_log2(in.layers),
           minimum(hits - in.layers, F(4.0F)),
           minimum(in.layers - out.layers, F(4.0F)),
           in.chi2 / maximum(hits - 3.0F, F(1.0F)),
           out.chi2 / maximum(hits - 3.0F, F(1.0F)),
           in.worst_chi2,
           out.worst_chi2,
           in.shape_chi2 / hits,
           in.worst_shape_chi2,
           in.cluster_length / hits,
           in.holes,
           in.trailing_holes,
           out.trailing_holes,
           softened(in.ambiguity + out.ambiguity),
           seed_score,
           F(is_prompt ? 0.0F : 1.0F),
           softened(squared(impact) / perigee.covariance(T::offset, T::offset)),
           softened(100.0F * magnitude(impact)),
           softened(0.2F * magnitude(perigee.position.z)),
           rough_log2(magnitude(perigee.charge_over_p()) * perigee.secant() + 0.1F),
           softened(magnitude(perigee.direction.z)),
           rough_log2(first_radius),
           rough_log2(tracking::transverse(outer.helix.position) / first_radius),
           rough_log2(roughness),
           softened(squared(outer.charge_over_p - perigee.charge_over_p()) /
                    (outer.variances[T::qop] + perigee.covariance(T::qop, T::qop))),
           softened(magnitude(perigee.covariance(T::qop, T::qop)) * 1e4F / squared(perigee.charge_over_p())),
           tracking::transverse(outer.helix.position) * magnitude(outer.helix.curvature)}};
}

}  // namespace driftline::silicon
