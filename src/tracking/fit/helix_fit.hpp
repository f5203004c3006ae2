#pragma once

// The fit: one pass of the filter from the outermost measurement inwards, through the seed if there is one, to the beam
// line. Going inwards leaves the best estimate where it is wanted, with no smoother.
// docs/lst-derivations.md#the-filter

#include "core/expect.hpp"
#include "tracking/fit/material_effects.hpp"
#include "tracking/fit/update.hpp"

namespace driftline::tracking {

/// The measurement that is furthest from both ends, or -1 if none is far enough for a first guess of the helix.
template <class Measurements>
DRIFTLINE_RULE int middle_of(const Measurements& measurements, int count) {
  constexpr float least_lever = 1;  // Margin, in cm: modules that overlap tell nothing of the curvature.
  int middle = -1;
  float lever = least_lever;
  for (int index = 1; index + 1 < count; ++index) {
    const Vector3<float> position = measurements[index].position;
    const float own = minimum(transverse(position - measurements[0].position),
                              transverse(position - measurements[count - 1].position));
    middle = own > lever ? index : middle;
    lever = maximum(lever, own);
  }
  return middle;
}

/// `measurements` run from the inside out, and `middle` is the position of one of them.
template <class F, class Measurements>
DRIFTLINE_RULE Fit<F> fit_helix(const Measurements& measurements, int count, const Vector3<F>& middle,
                                const SeedState<F>* seed, const ErrorModel& errors) {
  constexpr float innermost_share = 0.4F;  // Tuned: of the pixel material, in the first layer and the beam pipe.
  DRIFTLINE_EXPECT(count >= 3);
  using T = TrackState<F>;
  T track = T::near(helix_through(measurements[0].position, middle, measurements[count - 1].position));
  const ProcessNoise<F> noise = process_noise_of(track, errors);
  Fit<F> fit;
  fit.chi2_across = fit.chi2_along = fit.chi2_slope = fit.chi2_seed_position = fit.chi2_seed_momentum = F(0.0F);
  for (int index = count - 1; index >= 0; --index) {
    const Measurement<F> measured = measurements[index];
    const Vector3<F> normal = cross(measured.across, measured.along);
    if (index < count - 1) cross_gap(track, track.path_to_plane(measured.position, normal), noise, errors);
    update_with(track, measured, normal, fit);
    cross_module(track, normal, noise, errors);
  }
  // Not before: the first few measurements leave the state far worse than the guess, and no place to linearise about.
  track.apply_correction();
  track.scatter(noise.kink * errors.pixel_material);
  if (seed != nullptr) {
    track.propagate(track.path_past(seed->position));
    update_with(track, *seed, errors, fit);
    // A seed's errors hold the scattering between its hits. What is left lies about as far out as its first.
    track.propagate(-2.0F * seed->lever);
  }
  track.scatter(noise.kink * (innermost_share * errors.pixel_material));
  track.propagate(track.path_past({F(0.0F), F(0.0F), F(0.0F)}));

  fit.curvature = track.curvature;
  fit.cos_phi = track.direction.x;
  fit.sin_phi = track.direction.y;
  fit.cot = track.direction.z;
  fit.d0 = track.leftwards(track.position);
  fit.z0 = track.position.z;
  fit.curvature_variance = track.covariance(T::bend, T::bend);
  fit.phi_variance = track.covariance(T::azimuth, T::azimuth);
  fit.cot_variance = track.covariance(T::dip, T::dip);
  fit.d0_variance = track.covariance(T::offset, T::offset);
  fit.z0_variance = track.covariance(T::height, T::height);
  return fit;
}

}  // namespace driftline::tracking
