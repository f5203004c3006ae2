#pragma once

namespace driftline::tracking {

/// Derived: the speed of light, as the pT of a unit charge on a circle of 1 cm in 1 T.
inline constexpr float gev_per_tesla_cm = 0.00299792458F;

/// The field at a point, times gev_per_tesla_cm.
template <class F>
struct Field {
  F radial;  ///< Over the radius, so that it multiplies (x, y).
  F axial;
};

/// What a track meets at a measurement.
template <class F>
struct Surroundings {
  F thickness;  ///< In radiation lengths, at normal incidence.
  F gap;        ///< In radiation lengths per cm, from here outwards to the next measurement.
  Field<F> field;
};

/// That of a part of a layer, as in Surroundings.
template <class F>
struct MaterialOf {
  F thickness;
  F gap;
};
using RegionMaterial = MaterialOf<float>;

}  // namespace driftline::tracking
