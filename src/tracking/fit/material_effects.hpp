#pragma once

// Process noise. Material is thin: it turns a track without moving it. Energy loss widens the curvature's error, and
// its mean is not given back. docs/lst-derivations.md#scattering

#include "tracking/detector/error_model.hpp"
#include "tracking/fit/track_state.hpp"

namespace driftline::tracking {

/// The variances that material adds to one track.
template <class F>
struct ProcessNoise {
  F kink;  ///< Per radiation length at eta = 0.
  F energy_loss;
};

template <class F>
DRIFTLINE_RULE ProcessNoise<F> process_noise_of(const Helix<F>& track, const ErrorModel& errors) {
  constexpr float soft_loss = 0.004F;  // Tuned: the share of its momentum that the softest track loses in a module.
  return {kink_variance(track.curvature, square_root(1.0F + squared(track.direction.z)), errors),
          squared(soft_loss * squared(track.curvature) / errors.soft_curvature)};
}

template <class F>
DRIFTLINE_RULE void cross_gap(TrackState<F>& track, const F& path, const ProcessNoise<F>& noise,
                              const ErrorModel& errors) {
  track.scatter(noise.kink * errors.gap_material * magnitude(path));
  track.propagate(path);
}

template <class F>
DRIFTLINE_RULE void cross_module(TrackState<F>& track, const Vector3<F>& normal, const ProcessNoise<F>& noise,
                                 const ErrorModel& errors) {
  using T = TrackState<F>;
  track.scatter(noise.kink * errors.layer_material / magnitude(dot(track.direction, normal)));
  track.covariance(T::bend, T::bend) = track.covariance(T::bend, T::bend) + noise.energy_loss;
}

}  // namespace driftline::tracking
