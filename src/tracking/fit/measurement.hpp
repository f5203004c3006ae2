#pragma once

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

/// A seed, as a measurement of all five parameters at its last hit.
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

}  // namespace driftline::tracking
