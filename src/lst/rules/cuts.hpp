#pragma once

#include "lst/rules/rows.hpp"

namespace driftline::lst {

/// The settings as the search reads them. None reaches a fit.
struct Cuts {
  float max_curvature;
  float luminous_length;
  float max_impact;
  float mini_doublet_sigmas;
  float pointing_sigmas;
  float segment_sigmas;
  float triplet_sigmas;
  float scattering;  ///< The variance of the azimuth per radiation length and squared curvature.
  float layer_material;
};

/// Tuned: of the threshold's curvature. In a search, a stiff track's own is too poorly known to scale by.
inline constexpr float curvature_floor_share = 0.1F;

/// The variance of the azimuth that a search allows for, after `material` radiation lengths.
template <class F>
DRIFTLINE_RULE F kink_variance(const F& curvature, const F& material, const Cuts& cuts) {
  return cuts.scattering * (squared(curvature) + squared(curvature_floor_share * cuts.max_curvature)) * material;
}

/// Whether a combination stands, and a chi-square by which the worst go first in a dense core.
template <class F>
struct Verdict {
  MaskOf<F> accepted;
  F cost;
};

/// The tracks of a dense core are stiff, whereas chance combinations fill the whole range of curvature.
template <class F>
DRIFTLINE_RULE F bend_cost(const F& curvature, const Cuts& cuts) {
  constexpr float cost_at_threshold = 6;  // Tuned.
  return magnitude(curvature) * (cost_at_threshold / cuts.max_curvature);
}

}  // namespace driftline::lst
