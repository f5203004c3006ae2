#pragma once

#include "tracking/detector/surroundings.hpp"
#include "tracking/vector.hpp"

namespace driftline::tracking {

/// What a module measures: a point, and with two sensors a direction across the strips. Working in the module's own
/// axes treats flat, tilted and disk modules alike: a strip's unknown position along itself is just a large error.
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

/// Margin: a variance that leaves a lone hit's slope without weight.
inline constexpr float unknown_slope = 1e4;

/// A seed whose hits are not at hand, as a measurement of all five parameters at its last hit.
template <class F>
struct SeedState {
  Vector3<F> position;
  Vector3<F> direction;  ///< Of unit transverse length.
  F curvature;           ///< In the central field.
  F lever;               ///< The path back to the seed's middle, where its azimuth does not depend on its curvature.
  F azimuth_variance;
  F cot_variance;
  F curvature_variance;
  F offset_variance;
  F height_variance;
  Surroundings<F> surroundings;  ///< Its thickness is for the seed's own incidence.
  F first_layer;                 ///< The radiation lengths that it crossed at its first hit and before.
};

}  // namespace driftline::tracking
