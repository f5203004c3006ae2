#pragma once

// A step through a field that varies. The Lorentz force gives, over the transverse path s and with S = p / pT,
//
//   d phi / ds = -(q/p) S (B_z - cot B_ahead),    d cot / ds = (q/p) S^3 B_left.
//
// Both brackets are taken as linear between the step's ends. The step is then a helix in the field a third of the way
// along, which ends in the right place, and a small turn at its end. docs/lst-derivations.md#the-field

#include "tracking/detector/surroundings.hpp"
#include "tracking/fit/helix.hpp"

namespace driftline::tracking {

/// In the units of Field::axial.
template <class F>
struct Bending {
  F early;     ///< The first bracket, a third of the way along,
  F late;      ///< and what its mean has more.
  F sideways;  ///< The mean of the second.
};

/// Of a step that ends near `target`. `charge_over_pt` need only be roughly right.
template <class F>
DRIFTLINE_RULE Bending<F> bending_of(const Helix<F>& track, const F& charge_over_pt, const Field<F>& here,
                                     const Vector3<F>& target, const Field<F>& there) {
  const F cot = track.direction.z;
  const F path = track.forwards(target - track.position);
  const F half_turn = 0.5F * track.curvature * path;
  const Helix<F> chord{
      track.position,
      {track.direction.x - half_turn * track.direction.y, track.direction.y + half_turn * track.direction.x, cot},
      track.curvature};
  const F sideways = 0.5F * (here.radial * chord.leftwards(track.position) + there.radial * chord.leftwards(target));
  const F first = here.axial - cot * here.radial * chord.forwards(track.position);
  // As cot changes, so does S.
  const F last =
      (there.axial - cot * there.radial * chord.forwards(target)) * (1.0F + cot * charge_over_pt * sideways * path);
  return {first + (last - first) * (1.0F / 3), (last - first) * (1.0F / 6), sideways};
}

}  // namespace driftline::tracking
