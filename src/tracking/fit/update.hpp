#pragma once

// The measurement matrices H of a module and of a seed. A track that is shifted by d meets a sensor's plane shifted by
// d less its slide along the track, so H holds the sensor's axes sheared along the normal until they are perpendicular
// to the track. docs/lst-derivations.md#measurements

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
  Vector3<F> normal;
};

template <class F>
DRIFTLINE_RULE Incidence<F> incidence_of(const Helix<F>& track, const Vector3<F>& across, const Vector3<F>& along,
                                         const Vector3<F>& normal) {
  const F per_depth = 1.0F / dot(track.direction, normal);
  const F slope = dot(track.direction, across) * per_depth;
  const F rise = dot(track.direction, along) * per_depth;
  return {per_depth, slope, rise, sheared(across, slope, normal), sheared(along, rise, normal), normal};
}

template <class F>
struct HitInnovations {
  Innovation<F> across;
  Innovation<F> along;
};

/// Of the position alone. `largest_chi2` is as in TrackState::update().
template <class F>
DRIFTLINE_RULE HitInnovations<F> update_position(TrackState<F>& track, const Measurement<F>& measured,
                                                 const Incidence<F>& incidence, float largest_chi2 = FLT_MAX) {
  using T = TrackState<F>;
  const Vector3<F> miss = measured.position - track.position;
  const Vector3<F>& across = incidence.across;
  const Vector3<F>& along = incidence.along;
  const Innovation<F> first = track.template update<T::offset, T::height>(
      track.leftwards(across), across.z, dot(miss, across), measured.across_variance, largest_chi2);
  return {first, track.template update<T::offset, T::height>(track.leftwards(along), along.z, dot(miss, along),
                                                             measured.along_variance, largest_chi2)};
}

/// Returns the chi-square.
template <class F>
DRIFTLINE_RULE F update_slope(TrackState<F>& track, const Measurement<F>& measured, const Incidence<F>& incidence) {
  const F per_azimuth = track.leftwards(incidence.across) * incidence.per_depth;
  // A shifted track slides along its helix to the sensor, and turns on the way.
  const F per_normal_shift = -per_azimuth * track.curvature * incidence.per_depth;
  return track
      .update(per_normal_shift * track.leftwards(incidence.normal), per_azimuth, per_normal_shift * incidence.normal.z,
              incidence.across.z * incidence.per_depth, measured.slope - incidence.slope, measured.slope_variance)
      .chi2;
}

/// The seed's azimuth is taken at its middle, so that its five errors are independent. The track must be abreast of
/// the seed, and bend in the central field.
template <class F>
DRIFTLINE_RULE void update_with(TrackState<F>& track, const SeedState<F>& seed, Fit<F>& fit) {
  using T = TrackState<F>;
  const F one(1.0F);
  const F zero(0.0F);
  const Vector3<F> miss = seed.position - track.position;
  const F bend = seed.curvature - track.curvature;
  const F per_qop = track.curvature_per_qop();
  const F offset_chi2 =
      track.template update<T::offset, T::height>(one, zero, track.leftwards(miss), seed.offset_variance).chi2;
  fit.chi2_seed_position =
      offset_chi2 + track.template update<T::offset, T::height>(zero, one, miss.z, seed.height_variance).chi2;
  const F azimuth_chi2 =
      track
          .template update<T::azimuth, T::qop>(
              one, -seed.lever * per_qop, track.leftwards(seed.direction) - seed.lever * bend, seed.azimuth_variance)
          .chi2;
  const F bend_chi2 =
      track.template update<T::qop, T::dip>(per_qop, track.curvature_per_dip(), bend, seed.curvature_variance).chi2;
  fit.chi2_seed_momentum =
      azimuth_chi2 + bend_chi2 +
      track.template update<T::qop, T::dip>(zero, one, seed.direction.z - track.direction.z, seed.cot_variance).chi2;
}

/// What the seed alone knows.
template <class F>
DRIFTLINE_RULE TrackState<F> track_state_of(const SeedState<F>& seed, float central_field) {
  using T = TrackState<F>;
  T track({seed.position, seed.direction, seed.curvature}, F(central_field));
  const F per_curvature = 1.0F / track.curvature_per_qop();
  track.covariance(T::offset, T::offset) = seed.offset_variance;
  track.covariance(T::height, T::height) = seed.height_variance;
  track.covariance(T::azimuth, T::azimuth) = seed.azimuth_variance + squared(seed.lever) * seed.curvature_variance;
  track.covariance(T::azimuth, T::qop) = seed.lever * seed.curvature_variance * per_curvature;
  track.covariance(T::qop, T::qop) = seed.curvature_variance * squared(per_curvature);
  track.covariance(T::dip, T::dip) = seed.cot_variance;
  track.bend_in(seed.surroundings.field.axial);
  return track;
}

}  // namespace driftline::tracking
