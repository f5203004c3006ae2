#pragma once

// Lengths are in cm. Curvatures are in 1/cm and positive anticlockwise; cot is dz over transverse path.

namespace driftline::tracking {

template <class T>
struct Vector3 {
  T x;
  T y;
  T z;
};

struct Direction {
  float eta;
  float phi;
};

/// A helix at its closest approach to the beam line.
template <class F>
struct Fit {
  F curvature;
  F cos_phi;
  F sin_phi;
  F cot;
  F d0;  ///< Positive if the track passes the beam line with the beam line on its right, as CMS's dxy.
  F z0;
  F curvature_variance;
  F phi_variance;
  F cot_variance;
  F d0_variance;
  F z0_variance;
  F chi2_across;  ///< Of the hits' positions across the strips,
  F chi2_along;   ///< and along them,
  F chi2_slope;   ///< of the directions between two sensors,
  F chi2_seed_position;
  F chi2_seed_momentum;
};

}  // namespace driftline::tracking
