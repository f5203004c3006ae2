#pragma once

// The measurement matrices H of a module and of a seed. A track that is shifted by d meets a sensor's plane shifted by
// d less its slide along the track, so H holds the sensor's axes sheared along the normal until they are perpendicular
// to the track. docs/lst-derivations.md#measurements

#include "tracking/detector/error_model.hpp"
#include "tracking/fit/measurement.hpp"
#include "tracking/fit/track_state.hpp"

namespace driftline::tracking {

/// How a track meets a sensor.
template <class F>
struct Incidence {
  F per_depth;
  F slope;  ///< Its steps across the strips, and along them, per step along the normal.
  F rise;
  Vector3<F> across;  ///< These give the distance within the sensor to where the track crosses it.
  Vector3<F> along;
};

template <class F>
DRIFTLINE_RULE Incidence<F> incidence_of(const Helix<F>& track, const Vector3<F>& across, const Vector3<F>& along,
                                         const Vector3<F>& normal) {
  const F per_depth = 1.0F / dot(track.direction, normal);
  const F slope = dot(track.direction, across) * per_depth;
  const F rise = dot(track.direction, along) * per_depth;
  return {per_depth, slope, rise, sheared(across, slope, normal), sheared(along, rise, normal)};
}

/// Adds to the chi-squares of `fit`.
template <class F>
DRIFTLINE_RULE void update_with(TrackState<F>& track, const Measurement<F>& measured, const Vector3<F>& normal,
                                Fit<F>& fit) {
  using T = TrackState<F>;
  const auto [per_depth, slope, rise, across, along] = incidence_of(track, measured.across, measured.along, normal);
  const Vector3<F> miss = measured.position - track.position;
  fit.chi2_across =
      fit.chi2_across + track.template update<T::offset, T::height>(track.leftwards(across), across.z,
                                                                    dot(miss, across), measured.across_variance);
  fit.chi2_along = fit.chi2_along + track.template update<T::offset, T::height>(
                                        track.leftwards(along), along.z, dot(miss, along), measured.along_variance);
  fit.chi2_slope = fit.chi2_slope +
                   track.template update<T::azimuth, T::dip>(track.leftwards(across) * per_depth, across.z * per_depth,
                                                             measured.slope - slope, measured.slope_variance);
}

/// The seed's azimuth is taken at its middle, so that its five errors are independent.
template <class F>
DRIFTLINE_RULE void update_with(TrackState<F>& track, const SeedState<F>& seed, const ErrorModel& errors, Fit<F>& fit) {
  using T = TrackState<F>;
  const F one(1.0F);
  const F zero(0.0F);
  const Vector3<F> miss = seed.position - track.position;
  const F bend = seed.curvature - track.curvature;
  const F offset_chi2 =
      track.template update<T::offset, T::height>(one, zero, track.leftwards(miss), F(errors.alignment_variance));
  fit.chi2_seed_position =
      offset_chi2 + track.template update<T::offset, T::height>(
                        zero, one, miss.z, errors.alignment_variance * (1.0F + squared(seed.direction.z)));
  const F azimuth_chi2 = track.template update<T::azimuth, T::bend>(
      one, -seed.lever, track.leftwards(seed.direction) - seed.lever * bend, seed.azimuth_variance);
  const F bend_chi2 = track.template update<T::bend, T::dip>(one, zero, bend, seed.curvature_variance);
  fit.chi2_seed_momentum =
      azimuth_chi2 + bend_chi2 +
      track.template update<T::bend, T::dip>(zero, one, seed.direction.z - track.direction.z, seed.cot_variance);
  track.apply_correction();
}

/// What the seed alone knows.
template <class F>
DRIFTLINE_RULE TrackState<F> track_state_of(const SeedState<F>& seed, const ErrorModel& errors) {
  using T = TrackState<F>;
  T track({seed.position, seed.direction, seed.curvature});
  track.covariance(T::offset, T::offset) = F(errors.alignment_variance);
  track.covariance(T::height, T::height) = errors.alignment_variance * (1.0F + squared(seed.direction.z));
  track.covariance(T::azimuth, T::azimuth) = seed.azimuth_variance + squared(seed.lever) * seed.curvature_variance;
  track.covariance(T::azimuth, T::bend) = seed.lever * seed.curvature_variance;
  track.covariance(T::bend, T::bend) = seed.curvature_variance;
  track.covariance(T::dip, T::dip) = seed.cot_variance;
  return track;
}

}  // namespace driftline::tracking
