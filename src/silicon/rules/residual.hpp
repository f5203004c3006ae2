#pragma once

// How well a hit agrees with a track that is at its layer. The track stays where it is, and H holds the lever to the
// hit's own sensor, so one state serves all the modules of a layer.
//
// Evidence is the logarithm of a ratio of likelihoods: that the hit is the track's, over that it is one of the layer's
// other free hits. Scattering and clusters both have tails, so each density is Student's.

#include "silicon/rules/window.hpp"
#include "tracking/fit/update.hpp"

namespace driftline::silicon {

using tracking::TrackState;

/// By how many cells a cluster is longer than the track's slope makes it, over the spread of that.
template <class F>
struct ShapeResidual {
  F u;
  F v;
  F length;  ///< The logarithm of its cells. A long cluster that agrees says more than a short one.
  F is_known;

  [[nodiscard]] DRIFTLINE_RULE F chi2() const { return squared(u) + squared(v); }
  [[nodiscard]] DRIFTLINE_RULE F evidence() const {
    constexpr float tail = 2.5F;        // Tuned.
    constexpr float agreement = 0.7F;   // Tuned.
    constexpr float per_length = 0.6F;  // Tuned.
    return is_known * (agreement + per_length * length - tail * rough_log(1.0F + 0.25F * chi2()));
  }
};

template <class F>
DRIFTLINE_RULE ShapeResidual<F> shape_residual_of(const Cluster<F>& cluster, const F& slope_u, const F& slope_v) {
  constexpr float cell_spread = 0.5F;    // Derived: the most that rounding to whole cells gives.
  constexpr float slope_spread = 0.04F;  // Tuned: of the expected length.
  const Hit<F>& hit = cluster.hit;
  const auto is_known = hit.more_cells_u >= 0.0F && cluster.sensor.cells_per_slope_u > 0.0F;
  const F expected_u = magnitude(slope_u) * cluster.sensor.cells_per_slope_u;
  const F expected_v = magnitude(slope_v) * cluster.sensor.cells_per_slope_v;
  const F none(0.0F);
  return {where(is_known, (hit.more_cells_u - expected_u) / (cell_spread + slope_spread * expected_u), none),
          where(is_known, (hit.more_cells_v - expected_v) / (cell_spread + slope_spread * expected_v), none),
          where(is_known, rough_log(1.0F + hit.more_cells_u + hit.more_cells_v), none), where(is_known, F(1.0F), none)};
}

template <class F>
DRIFTLINE_RULE ShapeResidual<F> shape_residual_of(const Cluster<F>& cluster, const Vector3<F>& direction) {
  const Sensor<F>& sensor = cluster.sensor;
  const F per_depth = 1.0F / tracking::dot(direction, tracking::cross(sensor.u, sensor.v));
  return shape_residual_of(cluster, tracking::dot(direction, sensor.u) * per_depth,
                           tracking::dot(direction, sensor.v) * per_depth);
}

/// Along one of a sensor's axes.
template <class F>
struct AxisResidual {
  F miss;
  F per_offset;  ///< H, at the sensor.
  F per_height;
  F variance;  ///< V, with the scattering on the way there.
};

/// Tuned: of the Student's density of a hit's position.
inline constexpr float degrees = 8;

/// A window of that many `sigmas`, cut down to where a hit can still have the `least` evidence. Far from the last hit
/// and in a crowd, that may be nowhere.
template <class F>
DRIFTLINE_RULE Window<F> narrowed(Window<F> window, float sigmas, const F& log_crowd, const F& least) {
  constexpr float shape_allowance =
      0.7F;  // Margin: what a cluster's shape can add, and how much a box exceeds its ellipse.
  const F at_centre = rough_log(F(4 * squared(sigmas) / (2 * pi))) - log_crowd + shape_allowance;
  const F chi2 =
      degrees * (rough_exp(at_least(at_most(at_centre - least, F(20.0F)), F(0.0F)) * (1 / (1 + degrees / 2))) - 1.0F);
  const F share = at_most(square_root(chi2) * (1 / sigmas), F(1.0F));
  window.half_phi = window.half_phi * share;
  window.half_place = window.half_place * share;
  return window;
}

template <class F>
struct Residual {
  F lever;  ///< The transverse path from the track's position to the sensor.
  AxisResidual<F> u;
  AxisResidual<F> v;
  F chi2;
  F log_area;  ///< Of the error ellipse: 2 pi sqrt(det(V + H C H^T)).
  ShapeResidual<F> shape;

  [[nodiscard]] DRIFTLINE_RULE F evidence(const F& log_density) const {
    return shape.evidence() - (1 + degrees / 2) * rough_log(1.0F + chi2 * (1 / degrees)) - log_area - log_density;
  }
};

template <class F>
DRIFTLINE_RULE Spread<F> spread_after(const TrackState<F>& track, const F& path) {
  using T = TrackState<F>;
  return {track.covariance(T::offset, T::offset) +
              path * (2.0F * track.covariance(T::offset, T::azimuth) + path * track.covariance(T::azimuth, T::azimuth)),
          track.covariance(T::offset, T::height) +
              path * (track.covariance(T::offset, T::dip) + track.covariance(T::azimuth, T::height) +
                      path * track.covariance(T::azimuth, T::dip)),
          track.covariance(T::height, T::height) +
              path * (2.0F * track.covariance(T::height, T::dip) + path * track.covariance(T::dip, T::dip))};
}

/// `kink` is the variance of the azimuth that the layer adds.
template <class F>
DRIFTLINE_RULE Residual<F> residual_of(const TrackState<F>& track, const Cluster<F>& cluster, const F& kink) {
  using tracking::dot;
  constexpr float least_determinant = 1e-4F;  // Margin, against rounding: of the product of the variances.
  const Hit<F>& hit = cluster.hit;
  const Vector3<F> normal = tracking::cross(cluster.sensor.u, cluster.sensor.v);
  const F lever = dot(hit.position - track.position, normal) / dot(track.direction, normal);
  const Helix<F> there = track.after(lever);
  const tracking::Incidence<F> incidence = tracking::incidence_of(there, cluster.sensor.u, cluster.sensor.v, normal);
  const Vector3<F> miss = hit.position - there.position;
  const F stray = kink * squared(lever);
  const F steepness = squared(track.secant());
  const auto along = [&](const Vector3<F>& axis, const F& variance) DRIFTLINE_RULE_LAMBDA {
    const F left = there.leftwards(axis);
    return AxisResidual<F>{dot(miss, axis), left, axis.z,
                           variance + stray * (squared(left) + steepness * squared(axis.z))};
  };
  const AxisResidual<F> u = along(incidence.across, hit.variance_u);
  const AxisResidual<F> v = along(incidence.along, hit.variance_v);

  const Spread<F> spread = spread_after(track, lever);
  const F uu = u.variance + spread.along(u.per_offset, u.per_height);
  const F vv = v.variance + spread.along(v.per_offset, v.per_height);
  const F uv = u.per_offset * (v.per_offset * spread.offset + v.per_height * spread.both) +
               u.per_height * (v.per_offset * spread.both + v.per_height * spread.height);
  const F determinant = at_least(uu * vv - uv * uv, least_determinant * uu * vv);
  const F chi2 = magnitude(u.miss * (u.miss * vv - 2.0F * v.miss * uv) + squared(v.miss) * uu) / determinant;
  return {lever,
          u,
          v,
          chi2,
          0.5F * rough_log(squared(2 * pi) * determinant),
          shape_residual_of(cluster, incidence.slope, incidence.rise)};
}

template <class F>
DRIFTLINE_RULE void update_with(TrackState<F>& track, const Residual<F>& residual) {
  for (const AxisResidual<F>* axis : {&residual.u, &residual.v}) {
    track.update(axis->per_offset, axis->per_offset * residual.lever, axis->per_height,
                 axis->per_height * residual.lever, axis->miss, axis->variance);
  }
  track.apply_correction();
}

}  // namespace driftline::silicon
