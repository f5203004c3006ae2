#pragma once

// A seed is three hits in linked layers. A middle hit and the luminous region give a window in the inner layer. A pair
// and the beam line give a helix, and so a small window in the outer layer. A pass for displaced tracks allows a range
// of curvatures instead. All widths follow from the pass's limits, the hits' errors and the layers' material.

#include "silicon/rules/pass.hpp"
#include "silicon/rules/residual.hpp"
#include "tracking/follow/intersection.hpp"

namespace driftline::silicon {

/// The transverse path between two points of a circle.
template <class F>
DRIFTLINE_RULE F arc_between(const Vector3<F>& from, const Vector3<F>& to, const F& curvature) {
  const F chord = tracking::transverse(to - from);
  return chord * tracking::arc_stretch(0.5F * curvature * chord);
}

/// What a pass allows a track whose first hit is at some radius. It began further in, and flies roughly outwards.
template <class F>
struct Origin {
  F max_impact;
  F max_z0;

  DRIFTLINE_RULE Origin(const Pass& pass, const F& radius) {
    constexpr float impact_per_radius = 0.45F;  // Tuned.
    constexpr float z0_per_impact = 3;          // Tuned.
    max_impact = minimum(F(pass.max_impact), impact_per_radius * radius);
    max_z0 = pass.max_z0 + z0_per_impact * max_impact;
  }
};

/// Where the inner hit may be, for middle hits at those coordinates.
template <class F>
DRIFTLINE_RULE Window<F> inner_window(const Pass& pass, const Environment& around, const Sheet<F>& inner,
                                      const Vector3<F>& middle, const F& middle_variance) {
  constexpr float sigmas = 3;
  constexpr float steepest_sine = 0.95F;  // Margin: flatter crossings make no seeds.
  constexpr float least_share = 0.02F;    // Margin, of the middle hit's radius or z.
  const auto arc_sine = [](const F& sine) DRIFTLINE_RULE_LAMBDA {
    const F bounded = minimum(sine, F(steepest_sine));
    return bounded * tracking::arc_stretch(bounded);
  };
  const F radius = tracking::transverse(middle);
  const F stretch = tracking::arc_stretch(0.5F * pass.max_curvature * radius);
  const LayerShape<F>& shape = inner.shape;
  const auto is_barrel = shape.side == 0.0F;

  const Origin<F> origin(pass, where(is_barrel, shape.middle + shape.thickness, radius));
  const F impact = origin.max_impact + tracking::transverse(around.beam);

  // The inner hit lies a share of the way from the vertex to the middle one.
  const F nearest = shape.middle - shape.thickness;
  const F closest = minimum(impact, steepest_sine * nearest);
  const F least_in_barrel =
      square_root(magnitude((squared(nearest) - squared(closest)) / (squared(radius) - squared(closest)))) / stretch;
  const F most_in_barrel = (shape.middle + shape.thickness) / radius;
  const F z_low = minimum(-origin.max_z0 + least_in_barrel * (middle.z + origin.max_z0),
                          -origin.max_z0 + most_in_barrel * (middle.z + origin.max_z0));
  const F z_high = maximum(origin.max_z0 + least_in_barrel * (middle.z - origin.max_z0),
                           origin.max_z0 + most_in_barrel * (middle.z - origin.max_z0));
  const F far = magnitude(middle.z);
  const F near = magnitude(shape.middle);
  const F least_on_disk = maximum(near - shape.thickness - origin.max_z0, least_share * near) /
                          maximum(far - origin.max_z0, least_share * far);
  const F most_on_disk = (near + shape.thickness + origin.max_z0) / (far + origin.max_z0);
  const F r_low = maximum(minimum(least_on_disk, most_on_disk) * radius, shape.low);
  const F r_high =
      square_root(squared(most_on_disk * stretch * radius) + squared(impact) * magnitude(1.0F - squared(most_on_disk)));
  const F low = where(is_barrel, z_low, r_low);
  const F high = where(is_barrel, z_high, r_high);

  const F least_radius = minimum(where(is_barrel, nearest, r_low), radius);
  const F turn = arc_sine(0.5F * pass.max_curvature * radius) - arc_sine(0.5F * pass.max_curvature * least_radius) +
                 arc_sine(minimum(impact, least_radius) / least_radius) -
                 arc_sine(minimum(impact, least_radius) / radius);
  return {angle_of(middle.x, middle.y),
          0.5F * (low + high),
          shape.middle,
          turn + sigmas * square_root(2.0F * inner.turn_variance) / least_radius,
          0.5F * (high - low) + sigmas * square_root(inner.place_variance + middle_variance),
          F(0.0F),
          F(0.0F),
          F(0.0F)};
}

/// The variance of a hit's position to the left of a track, and in z across it.
template <class F>
DRIFTLINE_RULE Spread<F> spread_of(const Cluster<F>& cluster, const Helix<F>& track) {
  const Sensor<F>& sensor = cluster.sensor;
  const F cot = track.direction.z;
  return {squared(track.leftwards(sensor.u)) * cluster.hit.variance_u +
              squared(track.leftwards(sensor.v)) * cluster.hit.variance_v,
          F(0.0F),
          squared(sensor.u.z - cot * track.forwards(sensor.u)) * cluster.hit.variance_u +
              squared(sensor.v.z - cot * track.forwards(sensor.v)) * cluster.hit.variance_v};
}

/// The variance of the azimuth that a layer adds to a track of that curvature, for a pion.
template <class F>
DRIFTLINE_RULE F kink_in(const Sheet<F>& sheet, const Helix<F>& track, const F& curvature, const Environment& around) {
  constexpr float least_cosine = 0.2F;  // Margin.
  const F secant = square_root(1.0F + squared(track.direction.z));
  const F cosine =
      where(sheet.shape.side == 0.0F, track.forwards(track.position) / tracking::transverse(track.position),
            magnitude(track.direction.z));
  return tracking::material_effects_on(curvature / (secant * around.model.central_field), secant, around.model).kink *
         sheet.material / at_least(cosine, F(least_cosine));
}

template <class F>
struct OuterSearch {
  MaskOf<F> exists;
  Window<F> window;
};

template <class F>
DRIFTLINE_RULE OuterSearch<F> outer_search(const Pass& pass, const Environment& around, const Cluster<F>& inner,
                                           const Cluster<F>& middle, const Sheet<F>& middle_sheet,
                                           const Sheet<F>& outer) {
  constexpr float seed_sigmas = 3.5F;    // Tuned.
  constexpr float most_shape_chi2 = 12;  // Tuned: the most that a pair's clusters may disagree, as a chi-square.
  const Vector3<F> beam{F(around.beam.x), F(around.beam.y), F(0.0F)};
  const Vector3<F> to_inner = inner.hit.position - beam;
  const Vector3<F> step = middle.hit.position - inner.hit.position;
  const F inner_chord = tracking::transverse(to_inner);
  const F middle_chord = tracking::transverse(middle.hit.position - beam);
  const F chord = tracking::transverse(step);
  const F per_area = 2.0F / (inner_chord * middle_chord);
  const F through_beam = per_area * (to_inner.x * step.y - to_inner.y * step.x) / chord;
  const Origin<F> origin(pass, inner_chord);
  const F low = maximum(through_beam - per_area * origin.max_impact, F(-pass.max_curvature));
  const F high = minimum(through_beam + per_area * origin.max_impact, F(pass.max_curvature));
  const F curvature = 0.5F * (low + high);
  const F play = 0.5F * (high - low);

  const F sine = 0.5F * curvature * chord;
  const F cosine = square_root(1.0F - squared(sine));
  const F first_arc = chord * tracking::arc_stretch(sine);
  const Vector3<F> heading{step.x / chord, step.y / chord, step.z / first_arc};
  const Helix<F> track{middle.hit.position,
                       {heading.x * cosine - heading.y * sine, heading.y * cosine + heading.x * sine, heading.z},
                       curvature};
  const Vector3<F> inner_direction{heading.x * cosine + heading.y * sine, heading.y * cosine - heading.x * sine,
                                   heading.z};
  const F inner_arc = inner_chord * tracking::arc_stretch(0.5F * curvature * inner_chord);
  const F z0 = inner.hit.position.z - heading.z * inner_arc;
  const Spread<F> errors = spread_of(middle, track);
  const F z0_play = seed_sigmas * square_root(2.0F * errors.height) * inner_arc / first_arc +
                    magnitude(heading.z) * 0.5F * squared(origin.max_impact) / inner_chord;
  // The impact parameter that a prompt pass allows is not meant to let much softer tracks in.
  const float softest = pass.is_prompt() ? 1.15F * pass.max_curvature : FLT_MAX;
  const MaskOf<F> is_pair =
      low <= high && magnitude(through_beam) < softest && magnitude(z0) < origin.max_z0 + z0_play &&
      to_inner.x * step.x + to_inner.y * step.y > 0.0F &&
      shape_residual_of(inner, inner_direction).chi2() + shape_residual_of(middle, track.direction).chi2() <
          most_shape_chi2;
  if (!any(is_pair)) return {is_pair, {}};

  const tracking::Intersection<F> meeting = tracking::intersection_with(outer.shape, track);
  const F lever = meeting.path;
  const F ratio = lever / first_arc;
  const F kink = kink_in(middle_sheet, track, magnitude(curvature) + 0.5F * play, around) * squared(lever);
  // Derived: a kink at the inner hit, and the hits' errors, also spoil the curvature through the beam line.
  const F further = (first_arc + lever) / (inner_arc + first_arc);
  const Spread<F> spread{
      kink * (1.0F + squared(further)) + errors.offset * 2.0F * squared((1.0F + ratio) * (1.0F + lever / inner_arc)),
      F(0.0F), kink * (1.0F + squared(heading.z)) + errors.height * (squared(1.0F + ratio) + squared(ratio))};
  const Window<F> window =
      window_around(track.after(lever), outer, spread, seed_sigmas, 0.5F * play * lever * (first_arc + lever));
  return {is_pair && meeting.exists && lever > 0.0F && is_sound(window), window};
}

}  // namespace driftline::silicon
