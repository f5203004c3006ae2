#pragma once

// A track at its closest approach to the beam line. docs/lst-derivations.md#the-filter

#include "tracking/fit/track_state.hpp"

namespace driftline::tracking {

/// The parameters of a Perigee's covariance.
enum PerigeeParameter : int {  // NOLINT(performance-enum-size)
  at_qop,
  at_cot,
  at_phi,
  at_d0,
  at_z0,
  perigee_parameters
};  // NOLINT(performance-enum-size)

template <class F>
struct PerigeeCovariance {
  F elements[perigee_parameters * (perigee_parameters + 1) / 2];  ///< The lower triangle, row by row.

  DRIFTLINE_RULE F& operator()(int i, int j) { return elements[triangle_place(i, j)]; }
  DRIFTLINE_RULE const F& operator()(int i, int j) const { return elements[triangle_place(i, j)]; }
};

/// p over pT.
template <class F>
DRIFTLINE_RULE F secant_of(const Fit<F>& fit) {
  return square_root(1.0F + squared(fit.cot));
}

template <class F>
DRIFTLINE_RULE F charge_over_p_of(const Fit<F>& fit, float central_field) {
  return -fit.curvature / (central_field * secant_of(fit));
}

/// Gives `fit`, which has its helix, the variances that follow from `c`.
template <class F>
DRIFTLINE_RULE void take_variances(Fit<F>& fit, const PerigeeCovariance<F>& c, float central_field) {
  const F per_qop = -central_field * secant_of(fit);
  const F per_cot = fit.curvature * fit.cot / (1.0F + squared(fit.cot));
  fit.curvature_variance = squared(per_qop) * c(at_qop, at_qop) + 2.0F * per_qop * per_cot * c(at_qop, at_cot) +
                           squared(per_cot) * c(at_cot, at_cot);
  fit.phi_variance = c(at_phi, at_phi);
  fit.cot_variance = c(at_cot, at_cot);
  fit.d0_variance = c(at_d0, at_d0);
  fit.z0_variance = c(at_z0, at_z0);
}

/// For a fit whose errors of curvature, cot, phi, d0 and z0 are taken as independent.
DRIFTLINE_RULE PerigeeCovariance<float> independent_errors_of(const Fit<float>& fit, float central_field) {
  const float per_curvature = -1 / (central_field * secant_of(fit));
  const float per_cot = -per_curvature * fit.curvature * fit.cot / (1 + squared(fit.cot));
  PerigeeCovariance<float> c{};
  c(at_qop, at_qop) = squared(per_curvature) * fit.curvature_variance + squared(per_cot) * fit.cot_variance;
  c(at_qop, at_cot) = per_cot * fit.cot_variance;
  c(at_cot, at_cot) = fit.cot_variance;
  c(at_phi, at_phi) = fit.phi_variance;
  c(at_d0, at_d0) = fit.d0_variance;
  c(at_z0, at_z0) = fit.z0_variance;
  return c;
}

/// Takes in a measurement of q/p with the variance `v`.
DRIFTLINE_RULE void update_momentum(Fit<float>& fit, PerigeeCovariance<float>& c, float charge_over_p, float v,
                                    float central_field) {
  const PerigeeCovariance<float> before = c;
  const float weight = 1 / (v + before(at_qop, at_qop));
  const float own = charge_over_p_of(fit, central_field);
  const auto shift = [&](int parameter) { return before(parameter, at_qop) * weight * (charge_over_p - own); };
  for (int i = 0; i < perigee_parameters; ++i) {
    for (int j = 0; j <= i; ++j) c(i, j) -= before(i, at_qop) * before(j, at_qop) * weight;
  }
  const Vector3<float> heading{fit.cos_phi - shift(at_phi) * fit.sin_phi, fit.sin_phi + shift(at_phi) * fit.cos_phi, 0};
  fit.cos_phi = heading.x / transverse(heading);
  fit.sin_phi = heading.y / transverse(heading);
  fit.cot += shift(at_cot);
  fit.d0 += shift(at_d0);
  fit.z0 += shift(at_z0);
  fit.curvature = -central_field * secant_of(fit) * (own + shift(at_qop));
  take_variances(fit, c, central_field);
}

/// Fills the helix and its errors, from a track that is at its closest approach to `beam`. That spoils the track.
template <class F>
DRIFTLINE_RULE void read_perigee(TrackState<F>& track, const Vector3<F>& beam, float central_field, Fit<F>& fit,
                                 PerigeeCovariance<F>& c) {
  constexpr float least_stretch = 0.1F;  // Margin: a circle around the beam line has no closest approach.
  using T = TrackState<F>;
  fit.d0 = track.leftwards(track.position - beam);
  // A track that is turned has its own closest approach further on, where it has turned back and risen.
  const F per_stretch = 1.0F / maximum(1.0F + track.curvature * fit.d0, F(least_stretch));
  track.shear(T::height, T::azimuth, -track.direction.z * fit.d0 * per_stretch);
  track.bend_in(F(central_field));
  fit.curvature = track.curvature;
  fit.cos_phi = track.direction.x;
  fit.sin_phi = track.direction.y;
  fit.cot = track.direction.z;
  fit.z0 = track.position.z - beam.z;

  constexpr int source[] = {T::qop, T::dip, T::azimuth, T::offset, T::height};
  DRIFTLINE_UNROLL
  for (int i = 0; i < perigee_parameters; ++i) {
    DRIFTLINE_UNROLL
    for (int j = 0; j <= i; ++j) {
      c(i, j) = track.covariance(source[i], source[j]);
      if (i == at_phi) c(i, j) = c(i, j) * per_stretch;
      if (j == at_phi) c(i, j) = c(i, j) * per_stretch;
    }
  }
  take_variances(fit, c, central_field);
}

}  // namespace driftline::tracking
