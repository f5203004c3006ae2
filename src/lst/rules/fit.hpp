#pragma once

#include "driftline/lst/objects.hpp"
#include "lst/rules/trajectory.hpp"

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
DRIFTLINE_RULE Trajectory<F> first_guess(const Vector3<F>& first, const Vector3<F>& middle, const Vector3<F>& last) {
  const Vector3<F> a = middle - first;
  const Vector3<F> b = last - middle;
  const Vector3<F> whole = last - first;
  const F span = square_root(squared(whole.x) + squared(whole.y));
  const F sine = (a.x * b.y - a.y * b.x) / square_root((squared(a.x) + squared(a.y)) * (squared(b.x) + squared(b.y)));
  const F cosine = square_root(magnitude(1.0F - sine * sine));
  const F per_span = 1.0F / span;
  Trajectory<F> track;
  track.position = last;
  track.direction = {(whole.x * cosine - whole.y * sine) * per_span, (whole.y * cosine + whole.x * sine) * per_span, whole.z * per_span / arc_stretch(sine)};
  track.curvature = 2.0F * sine * per_span;
  track.loosen();
  return track;
}

template <class F>
DRIFTLINE_RULE void measure_site(Trajectory<F>& track, const Site<F>& site, const Vector3<F>& normal, Fit<F>& fit) {
  using T = Trajectory<F>;
  const F per_depth = 1.0F / dot(track.direction, normal);
  const F slope = dot(track.direction, site.across) * per_depth;
  // These give the distance within the sensor to where the track crosses it.
  const Vector3<F> across = sheared(site.across, slope, normal);
  const Vector3<F> along = sheared(site.along, dot(track.direction, site.along) * per_depth, normal);
  const Vector3<F> miss = site.position - track.position;
  fit.chi2_across = fit.chi2_across + track.template measure<T::offset, T::height>(track.leftwards(across), across.z, dot(miss, across), site.across_variance);
  fit.chi2_along = fit.chi2_along + track.template measure<T::offset, T::height>(track.leftwards(along), along.z, dot(miss, along), site.along_variance);
  fit.chi2_slope = fit.chi2_slope + track.template measure<T::azimuth, T::dip>(track.leftwards(across) * per_depth, across.z * per_depth, site.slope - slope, site.slope_variance);
  track.settle();
}

template <class F>
DRIFTLINE_RULE void measure_seed(Trajectory<F>& track, const SeedState<F>& seed, const Windows& windows, Fit<F>& fit) {
  using T = Trajectory<F>;
  const F one(1.0F);
  const F zero(0.0F);
  const Vector3<F> miss = seed.position - track.position;
  const F bend = seed.curvature - track.curvature;
  const F offset_chi2 = track.template measure<T::offset, T::height>(one, zero, track.leftwards(miss), F(windows.alignment_variance));
  fit.chi2_seed_position = offset_chi2 + track.template measure<T::offset, T::height>(zero, one, miss.z, windows.alignment_variance * (1.0F + squared(seed.direction.z)));
  const F azimuth_chi2 = track.template measure<T::azimuth, T::bend>(one, -seed.lever, track.leftwards(seed.direction) - seed.lever * bend, seed.azimuth_variance);
  const F bend_chi2 = track.template measure<T::bend, T::dip>(one, zero, bend, seed.curvature_variance);
  fit.chi2_seed_momentum = azimuth_chi2 + bend_chi2 + track.template measure<T::bend, T::dip>(zero, one, seed.direction.z - track.direction.z, seed.cot_variance);
  track.settle();
}

/// A Kalman filter from the outermost site inwards, through the seed if there is one, to the beam line.
template <class F>
DRIFTLINE_RULE Fit<F> fit_chain(const Site<F>* sites, int length, const SeedState<F>* seed, const Windows& windows) {
  using T = Trajectory<F>;
  T track = first_guess(sites[0].position, sites[length / 2].position, sites[length - 1].position);
  const F secant = square_root(1.0F + squared(track.direction.z));
  const F kink = kink_variance(track.curvature, secant, windows);  // Per radiation length at eta = 0.
  // Ionisation takes a few parts in a thousand per layer at the threshold.
  const F energy_loss = squared(0.004F * squared(track.curvature) / windows.max_curvature);
  Fit<F> fit;
  fit.chi2_across = fit.chi2_along = fit.chi2_slope = fit.chi2_seed_position = fit.chi2_seed_momentum = F(0.0F);
  for (int index = length - 1; index >= 0; --index) {
    const Vector3<F> normal = cross(sites[index].across, sites[index].along);
    if (index < length - 1) {
      const F path = track.path_to_plane(sites[index].position, normal);
      track.scatter(kink * windows.gap_material * magnitude(path));
      track.advance(path);
    }
    measure_site(track, sites[index], normal, fit);
    track.scatter(kink * windows.layer_material / magnitude(dot(track.direction, normal)));
    track.covariance(T::bend, T::bend) = track.covariance(T::bend, T::bend) + energy_loss;
  }
  track.scatter(kink * windows.pixel_material);
  if (seed != nullptr) {
    track.advance(track.path_past(seed->position));
    measure_seed(track, *seed, windows, fit);
  }
  track.scatter(kink * windows.pixel_material);
  track.advance(track.path_past({F(0.0F), F(0.0F), F(0.0F)}));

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
