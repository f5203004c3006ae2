#pragma once

// The first of a segment's cuts, which leaves a few in a hundred of the pairs of mini-doublets in connected modules.
// A mini-doublet says how the azimuth of its track's position changes with r and z: d phi = u dr + w dz. Over a
// segment, the means of both ends' u and w must give the step in azimuth between them. That step must also be above the
// threshold, and the step in z point to the luminous region. It is all in 16-bit integers, which every back end rounds
// alike. docs/lst-derivations.md#the-azimuth-cut

#include "lst/rules/segment.hpp"

namespace driftline::lst {

/// What the cut reads of a mini-doublet, in AzimuthUnits.
template <class S>
struct PolarStub {
  S phi;
  S radius;
  S z;
  S per_radius;    ///< Half of u,
  S per_z;         ///< and of w.
  S tolerance;     ///< Its share of the cut, per |dr| + |dz|.
  S steepest;      ///< Half of the largest u of a track above the threshold.
  S radius_error;  ///< These two are along its strip.
  S z_error;
  S least_cot;  ///< These two bound dz / dr of a track from the luminous region. Only the inner one's are read.
  S most_cot;
};

/// A whole turn of `phi` is 2^16. The rest is scaled to fit 15 bits, and so a sum or difference of two fits 16.
struct AzimuthUnits {
  static constexpr float largest = 16383;
  static constexpr float per_radian = 32768 / pi;
  static constexpr int cot_bits = 5;  ///< A rise is so many bits coarser than z, which leaves room for a cot of 16.

  float per_cm;
  int shift;  ///< By so many bits a step in azimuth is coarser than `phi`.

  /// For a tracker within `extent` of the origin in r and z, whose tracks have no larger u or w than `steepest`.
  static AzimuthUnits for_tracker(float extent, float steepest) {
    constexpr int most_bits = 8;
    AzimuthUnits units{largest / extent, 1};
    while (units.shift < most_bits && steepest / 2 * units.per_slope() > largest) ++units.shift;
    return units;
  }

  /// What makes the fixed_product() of a slope and a length a step in azimuth.
  [[nodiscard]] DRIFTLINE_RULE float per_slope() const { return 32768 * per_radian / (to_float(1 << shift) * per_cm); }

  /// NaN becomes the least.
  template <class F>
  DRIFTLINE_RULE static auto fitted(const F& value) {
    return truncate_to_int(where(value > -largest, minimum(value, F(largest)), F(-largest)));
  }
};

template <class F>
DRIFTLINE_RULE auto polar_stub_of(const Measurement<F>& measured, const Cuts& cuts, const F& max_impact,
                                  const F& luminous_length, const AzimuthUnits& units) {
  constexpr float share = 0.8F;          // Tuned: errors are added here, where link() adds their squares.
  constexpr float strip_share = 0.7F;    // Tuned: and a strip has an end.
  constexpr float reach = 15;            // Tuned, in cm: how far out a segment is typically at its middle, or beyond.
  constexpr float largest_sine = 0.95F;  // Margin: a track that curls more is not sought.
  constexpr float tiny = 1e-12F;         // Margin: against a division by zero.
  const Vector3<F>& position = measured.position;
  const Vector3<F> normal = cross(measured.across, measured.along);
  const Vector3<F> blind = blind_axis_of(measured);
  const F radius = transverse(position);
  const F per_radius = 1.0F / (radius + tiny);
  const Helix<F> radial{position, {position.x * per_radius, position.y * per_radius, position.z * per_radius}};
  // The blind axis is at a right angle to the step (dr, r d phi, dz).
  const F per_turn = -0.5F * units.per_slope() * per_radius / (radial.leftwards(blind) + tiny);
  const F u = radial.forwards(blind) * per_turn;
  const F w = blind.z * per_turn;
  const F excess = maximum(maximum(magnitude(u), magnitude(w)) - AzimuthUnits::largest, F(0.0F));
  // A wrong slope costs in proportion to the step along the normal. Here the track is taken as coming from the origin.
  const float sigmas = share * cuts.segment_sigmas;
  const F depth = dot(normal, radial.direction);
  const F error = square_root(measured.slope_variance * squared(depth) + 0.5F * segment_kink(cuts));
  const F sine = minimum(F(largest_sine), 0.5F * cuts.max_curvature * radius + max_impact * per_radius);
  const F strip = strip_share * sigmas * units.per_cm * square_root(measured.along_variance);
  const F lowest = (position.z - luminous_length) * per_radius;
  const F highest = (position.z + luminous_length) * per_radius;
  const F beyond = minimum(F(largest_sine), 0.5F * cuts.max_curvature * (radius + reach));
  const F steepening = 1.0F / square_root(1.0F - squared(beyond));
  constexpr float per_cot = 32768 >> AzimuthUnits::cot_bits;
  return PolarStub<decltype(truncate_to_int(radius))>{
      truncate_to_int(angle_of(position.x, position.y) * (AzimuthUnits::per_radian * (1 - 0x1p-15F))),
      units.fitted(radius * units.per_cm),
      units.fitted(position.z * units.per_cm),
      units.fitted(u),
      units.fitted(w),
      units.fitted(sigmas * error * magnitude(per_turn) / (1.0F + magnitude(radial.direction.z)) + excess),
      units.fitted(0.5F * units.per_slope() * sine * per_radius / square_root(1.0F - squared(sine))),
      units.fitted(strip * magnitude(radial.forwards(measured.along))),
      units.fitted(strip * magnitude(measured.along.z)),
      units.fitted(per_cot * minimum(lowest, lowest * steepening)),
      units.fitted(per_cot * maximum(highest, highest * steepening))};
}

/// How many of its fields are read of an outer one.
inline constexpr int outer_stub_fields = 9;

template <class S>
DRIFTLINE_RULE auto agree_in_azimuth(const PolarStub<S>& inner, const PolarStub<S>& outer, int shift) {
  constexpr int bend_bits = 4;  // Tuned: the mean of the two ends is good to a sixteenth, as u grows along a helix.
  constexpr int rounding = 4;   // Margins, in the last bit.
  constexpr int rise_rounding = 2;
  const S turn = wrapped_to_short(outer.phi - inner.phi) >> shift;
  const S dr = outer.radius - inner.radius;
  const S dz = outer.z - inner.z;
  const S miss = short_sum(short_sum(fixed_product(inner.per_radius + outer.per_radius, dr), -turn),
                           fixed_product(inner.per_z + outer.per_z, dz));
  const S of_slopes = fixed_product(inner.tolerance + outer.tolerance, short_sum(magnitude(dr), magnitude(dz)));
  // A hit may lie anywhere along its strip, which only the other end's slopes feel.
  const S radius_error = inner.radius_error + outer.radius_error;
  const S z_error = inner.z_error + outer.z_error;
  const S of_strips = short_sum(fixed_product(magnitude(inner.per_radius - outer.per_radius), radius_error),
                                fixed_product(magnitude(inner.per_z - outer.per_z), z_error));
  const S allowed = short_sum(short_sum(of_slopes, of_strips), (magnitude(turn) >> bend_bits) + rounding);
  const S stiff = fixed_product(inner.steepest + outer.steepest, short_sum(dr, radius_error));
  const S rise = dz >> AzimuthUnits::cot_bits;
  const S slack = (z_error >> AzimuthUnits::cot_bits) +
                  fixed_product(maximum(-inner.least_cot, inner.most_cot), radius_error) + rise_rounding;
  const auto points =
      fixed_product(inner.least_cot, dr) < rise + slack && rise - slack < fixed_product(inner.most_cot, dr);
  return points && miss < allowed && -allowed < miss && magnitude(turn) - rounding < stiff;
}

}  // namespace driftline::lst
