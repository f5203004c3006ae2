#pragma once

#include "core/portable_math.hpp"
#include "driftline/lst/geometry.hpp"

namespace driftline::lst {

template <class F>
DRIFTLINE_RULE Vector3<F> operator-(const Vector3<F>& a, const Vector3<F>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class F>
DRIFTLINE_RULE F transverse(const Vector3<F>& a) {
  return square_root(a.x * a.x + a.y * a.y);
}
template <class F, class G>
DRIFTLINE_RULE F dot(const Vector3<F>& a, const Vector3<G>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class F>
DRIFTLINE_RULE Vector3<F> cross(const Vector3<F>& a, const Vector3<F>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// `axis` less `slope` times `normal`: perpendicular to every direction that moves by `slope` along that axis.
template <class F>
DRIFTLINE_RULE Vector3<F> sheared(const Vector3<F>& axis, const F& slope, const Vector3<F>& normal) {
  return {axis.x - slope * normal.x, axis.y - slope * normal.y, axis.z - slope * normal.z};
}

/// An arc's length over its chord's, asin(x) / x, for x = curvature * chord / 2 up to 0.95.
template <class F>
DRIFTLINE_RULE F arc_stretch(const F& half_turn_sine) {
  const F x2 = where(squared(half_turn_sine) < 0.9F, squared(half_turn_sine), F(0.9F));
  return 1.0F + x2 * (1.0F / 6 + x2 * (3.0F / 40 + x2 * 0.1F));
}

/// What a mini-doublet measures. Working in the module's own axes treats flat, tilted and disk modules alike: a strip's
/// unknown position along itself is just a large error in one direction.
template <class F>
struct Measurement {
  Vector3<F> position;
  Vector3<F> across;
  Vector3<F> along;
  F slope;  ///< The step across the strips per step along the normal.
  F across_variance;
  F along_variance;
  F slope_variance;
};

/// The settings as the rules read them.
struct Cuts {
  float pt_per_radius;  ///< In GeV/cm.
  float max_curvature;
  float luminous_length;
  float max_impact;
  float scattering;  ///< The variance of the azimuth per radiation length and squared curvature.
  float layer_material;
  float gap_material;
  float pixel_material;
  float alignment_variance;
  float mini_doublet_sigmas;
  float pointing_sigmas;
  float segment_sigmas;
  float triplet_sigmas;
  float quintuplet_sigmas;
  float seed_sigmas;
};

/// The variance of the azimuth after `material` radiation lengths. That of eta is the same.
template <class F>
DRIFTLINE_RULE F kink_variance(const F& curvature, const F& material, const Cuts& cuts) {
  // A floor of a tenth of the threshold's curvature, since a stiff track's own is poorly known.
  return cuts.scattering * (squared(curvature) + squared(0.1F * cuts.max_curvature)) * material;
}

/// Whether a combination stands, and a chi-square by which the worst go first in a dense core.
template <class F>
struct Verdict {
  decltype(F(0.0F) < F(0.0F)) accepted;
  F cost;
};

/// The tracks of a dense core are stiff, whereas chance combinations fill the whole range of curvature.
template <class F>
DRIFTLINE_RULE F bend_cost(const F& curvature, const Cuts& cuts) {
  return magnitude(curvature) * (6 / cuts.max_curvature);
}

}  // namespace driftline::lst
