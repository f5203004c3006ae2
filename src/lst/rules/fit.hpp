#pragma once

#include "driftline/lst/objects.hpp"
#include "lst/rules/track_state.hpp"

namespace driftline::lst {

/// A seed at its last hit.
template <class F>
struct SeedState {
  Vector3<F> position;
  Vector3<F> direction;  ///< Of unit transverse length.
  F curvature;
  F lever;  ///< The path back to the seed's middle, where its azimuth does not depend on its curvature.
  F azimuth_variance;
  F cot_variance;
  F curvature_variance;
};

/// The helix through three anchors, at the last.
template <class F>
DRIFTLINE_RULE TrackState<F> first_guess(const Vector3<F>& first, const Vector3<F>& middle, const Vector3<F>& last) {
  const Vector3<F> a = middle - first;
  const Vector3<F> b = last - middle;
  const Vector3<F> whole = last - first;
  const F span = square_root(squared(whole.x) + squared(whole.y));
  const F sine = (a.x * b.y - a.y * b.x) / square_root((squared(a.x) + squared(a.y)) * (squared(b.x) + squared(b.y)));
  const F cosine = square_root(magnitude(1.0F - sine * sine));
  const F per_span = 1.0F / span;
  TrackState<F> track;
  track.position = last;
  track.direction = {(whole.x * cosine - whole.y * sine) * per_span, (whole.y * cosine + whole.x * sine) * per_span,
                     whole.z * per_span / arc_stretch(sine)};
  track.curvature = 2.0F * sine * per_span;
  track.reset_covariance();
  return track;
}

template <class F>
DRIFTLINE_RULE TrackState<F> track_state_of(const SeedState<F>& seed, const Cuts& cuts) {
  using T = TrackState<F>;
  T track{};
  track.position = seed.position;
  track.direction = seed.direction;
  track.curvature = seed.curvature;
  track.covariance(T::offset, T::offset) = F(cuts.alignment_variance);
  track.covariance(T::height, T::height) = cuts.alignment_variance * (1.0F + squared(seed.direction.z));
  track.covariance(T::azimuth, T::azimuth) = seed.azimuth_variance + squared(seed.lever) * seed.curvature_variance;
  track.covariance(T::azimuth, T::bend) = seed.lever * seed.curvature_variance;
  track.covariance(T::bend, T::bend) = seed.curvature_variance;
  track.covariance(T::dip, T::dip) = seed.cot_variance;
  return track;
}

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
DRIFTLINE_RULE Incidence<F> incidence_of(const TrackState<F>& track, const Vector3<F>& across, const Vector3<F>& along,
                                         const Vector3<F>& normal) {
  const F per_depth = 1.0F / dot(track.direction, normal);
  const F slope = dot(track.direction, across) * per_depth;
  const F rise = dot(track.direction, along) * per_depth;
  return {per_depth, slope, rise, sheared(across, slope, normal), sheared(along, rise, normal)};
}

template <class F>
DRIFTLINE_RULE void update_with(TrackState<F>& track, const Measurement<F>& measurement, const Vector3<F>& normal,
                                Fit<F>& fit) {
  using T = TrackState<F>;
  const auto [per_depth, slope, rise, across, along] =
      incidence_of(track, measurement.across, measurement.along, normal);
  const Vector3<F> miss = measurement.position - track.position;
  fit.chi2_across =
      fit.chi2_across + track.template update<T::offset, T::height>(track.leftwards(across), across.z,
                                                                    dot(miss, across), measurement.across_variance);
  fit.chi2_along = fit.chi2_along + track.template update<T::offset, T::height>(
                                        track.leftwards(along), along.z, dot(miss, along), measurement.along_variance);
  fit.chi2_slope = fit.chi2_slope +
                   track.template update<T::azimuth, T::dip>(track.leftwards(across) * per_depth, across.z * per_depth,
                                                             measurement.slope - slope, measurement.slope_variance);
}

template <class F>
DRIFTLINE_RULE void measure_seed(TrackState<F>& track, const SeedState<F>& seed, const Cuts& cuts, Fit<F>& fit) {
  using T = TrackState<F>;
  const F one(1.0F);
  const F zero(0.0F);
  const Vector3<F> miss = seed.position - track.position;
  const F bend = seed.curvature - track.curvature;
  const F offset_chi2 =
      track.template update<T::offset, T::height>(one, zero, track.leftwards(miss), F(cuts.alignment_variance));
  fit.chi2_seed_position =
      offset_chi2 + track.template update<T::offset, T::height>(
                        zero, one, miss.z, cuts.alignment_variance * (1.0F + squared(seed.direction.z)));
  const F azimuth_chi2 = track.template update<T::azimuth, T::bend>(
      one, -seed.lever, track.leftwards(seed.direction) - seed.lever * bend, seed.azimuth_variance);
  const F bend_chi2 = track.template update<T::bend, T::dip>(one, zero, bend, seed.curvature_variance);
  fit.chi2_seed_momentum =
      azimuth_chi2 + bend_chi2 +
      track.template update<T::bend, T::dip>(zero, one, seed.direction.z - track.direction.z, seed.cot_variance);
  track.apply_correction();
}

/// The variances that material adds to one track.
template <class F>
struct Scattering {
  F kink;  ///< Per radiation length at eta = 0.
  F energy_loss;
};

template <class F>
DRIFTLINE_RULE Scattering<F> scattering_of(const TrackState<F>& track, const Cuts& cuts) {
  // Ionisation takes a few parts in a thousand per layer at the threshold.
  return {kink_variance(track.curvature, square_root(1.0F + squared(track.direction.z)), cuts),
          squared(0.004F * squared(track.curvature) / cuts.max_curvature)};
}

template <class F>
DRIFTLINE_RULE void cross_gap(TrackState<F>& track, const F& path, const Scattering<F>& scattering, const Cuts& cuts) {
  track.scatter(scattering.kink * cuts.gap_material * magnitude(path));
  track.propagate(path);
}

template <class F>
DRIFTLINE_RULE void cross_module(TrackState<F>& track, const Vector3<F>& normal, const Scattering<F>& scattering,
                                 const Cuts& cuts) {
  using T = TrackState<F>;
  track.scatter(scattering.kink * cuts.layer_material / magnitude(dot(track.direction, normal)));
  track.covariance(T::bend, T::bend) = track.covariance(T::bend, T::bend) + scattering.energy_loss;
}

/// A Kalman filter from the outermost of `measurements[0]` to `measurements[length - 1]` inwards, through the seed if
/// there is one, to the beam line.
template <class F, class Sites>
DRIFTLINE_RULE Fit<F> fit_helix(const Sites& measurements, int length, const Vector3<F>& middle,
                                const SeedState<F>* seed, const Cuts& cuts) {
  using T = TrackState<F>;
  T track = first_guess(measurements[0].position, middle, measurements[length - 1].position);
  const Scattering<F> scattering = scattering_of(track, cuts);
  Fit<F> fit;
  fit.chi2_across = fit.chi2_along = fit.chi2_slope = fit.chi2_seed_position = fit.chi2_seed_momentum = F(0.0F);
  for (int index = length - 1; index >= 0; --index) {
    const Measurement<F> measurement = measurements[index];
    const Vector3<F> normal = cross(measurement.across, measurement.along);
    if (index < length - 1) cross_gap(track, track.path_to_plane(measurement.position, normal), scattering, cuts);
    update_with(track, measurement, normal, fit);
    cross_module(track, normal, scattering, cuts);
  }
  // Not before: the first few measurements leave the state far worse than the guess, and no place to linearise about.
  track.apply_correction();
  track.scatter(scattering.kink * cuts.pixel_material);
  if (seed != nullptr) {
    track.propagate(track.path_past(seed->position));
    measure_seed(track, *seed, cuts, fit);
    // A seed's errors hold the scattering between its hits. What is left lies about as far out as its first.
    track.propagate(-2.0F * seed->lever);
  }
  track.scatter(scattering.kink * (0.4F * cuts.pixel_material));  // The innermost layer and the beam pipe.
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

}  // namespace driftline::lst
