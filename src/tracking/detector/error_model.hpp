#pragma once

// Multiple scattering, as Highland's formula (Nucl. Instrum. Meth. 129 (1975) 497) without its logarithm: the angle in
// one plane has the variance (13.6 MeV / p)^2 x / X0. With pT = 0.3 B / curvature that is a constant times
// curvature^2 x / X0. Every particle is taken to be fast. docs/lst-derivations.md#scattering

#include "tracking/vector.hpp"

namespace driftline::tracking {

/// What disturbs a track and its hits, beside the size of a cell.
struct ErrorModel {
  float scattering;      ///< The variance of the azimuth per radiation length and squared curvature.
  float layer_material;  ///< In radiation lengths: of one module at normal incidence,
  float gap_material;    ///< of a cm between layers,
  float pixel_material;  ///< and between a seed and the first layer.
  float alignment_variance;
  float soft_curvature;  ///< That of the softest track sought, which sets the floors of errors.
};

/// The variance of the azimuth after `material` radiation lengths. That of eta is the same.
template <class F>
DRIFTLINE_RULE F kink_variance(const F& curvature, const F& material, const ErrorModel& errors) {
  constexpr float floor_share = 0.1F;  // Tuned: a stiff track's own curvature is too poorly known to scale by.
  return errors.scattering * (squared(curvature) + squared(floor_share * errors.soft_curvature)) * material;
}

}  // namespace driftline::tracking
