#pragma once

// The fit: one pass of the filter from the outermost measurement inwards, through the seed if there is one, to the beam
// line. Going inwards leaves the best estimate where it is wanted, with no smoother.
// docs/lst-derivations.md#the-filter

#include <cfloat>

#include "core/expect.hpp"
#include "tracking/fit/material_effects.hpp"
#include "tracking/fit/perigee.hpp"
#include "tracking/fit/update.hpp"

namespace driftline::tracking {

/// The measurement that is furthest from both ends, or -1 if none is far enough for a first guess of the helix.
template <class Measurements>
DRIFTLINE_RULE int middle_of(const Measurements& measurements, int count) {
  constexpr float least_lever = 1;  // Margin, in cm: modules that overlap tell nothing of the curvature.
  constexpr float finer_worth = 4;  // Tuned: one with far shorter cells than the last also gives the dip.
  int middle = -1;
  float best = 0;
  if (count < 3) return middle;
  const Vector3<float> first = measurements[0].position;
  const Measurement<float> last = measurements[count - 1];
  const auto squared_chord = [](const Vector3<float>& step) { return squared(step.x) + squared(step.y); };
  for (int index = 1; index + 1 < count; ++index) {
    const Measurement<float>& own = measurements[index];
    const float lever = minimum(squared_chord(own.position - first), squared_chord(own.position - last.position));
    const float weight = finer_worth * own.along_variance < last.along_variance ? squared(finer_worth) : 1;
    const float worth = lever > squared(least_lever) ? lever * weight : 0;
    middle = worth > best ? index : middle;
    best = maximum(best, worth);
  }
  return middle;
}

/// At the last one's plane. The filter is linear about it, and a dip that rested on a long strip would bias the result.
template <class F>
DRIFTLINE_RULE Helix<F> first_guess(const Measurement<F>& first, const Measurement<F>& middle,
                                    const Measurement<F>& last) {
  Helix<F> helix = helix_through(first.position, middle.position, last.position);
  const F near_chord = transverse(middle.position - first.position);
  const F far_chord = transverse(last.position - first.position);
  const F near = near_chord * arc_stretch(0.5F * helix.curvature * near_chord);
  const F far = far_chord * arc_stretch(0.5F * helix.curvature * far_chord);
  const F near_weight = near * (first.along_variance + last.along_variance);
  const F far_weight = far * (first.along_variance + middle.along_variance);
  helix.direction.z =
      (near_weight * (middle.position.z - first.position.z) + far_weight * (last.position.z - first.position.z)) /
      (near_weight * near + far_weight * far);
  helix.position.z = first.position.z + helix.direction.z * far;
  const Vector3<F> normal = cross(last.across, last.along);
  return helix.after(dot(last.position - helix.position, normal) / dot(helix.direction, normal));
}

/// What only a whole track needs.
template <class F>
struct FitDetails {
  PerigeeCovariance<F> covariance;
  F seed_chi2_along;  ///< The share of the seed's hits that is along their cells.
  F worst_chi2;       ///< Of the other measurements.
};

template <class F>
struct TrackFit {
  Fit<F> fit;  ///< The seed's own hits add to chi2_seed_position.
  FitDetails<F> details;
};

/// How a track is made up. It is the same for all the lanes of a fit.
struct TrackShape {
  int count;      ///< Of measurements,
  int seed_hits;  ///< of which the first so many are the seed's own: points, any of which may be a stranger.
};

/// What has no use for the innovations.
struct IgnoreInnovations {
  template <class F>
  DRIFTLINE_RULE void operator()(const HitInnovations<F>& /*innovations*/) const {}
};

/// Takes a track on from its innermost measurement, where the field is `here`, through a seed to its first hit.
template <class F>
DRIFTLINE_RULE void pass_seed(TrackState<F>& track, const Field<F>& here, const SeedState<F>& seed,
                              const MaterialEffects<F>& effects, const FitModel& model, Fit<F>& fit) {
  constexpr float middle_hits = 2;  // Derived: of a quadruplet, which cost it as much energy as its first each.
  const Surroundings<F>& there = seed.surroundings;
  cross_gap(track, here, seed.position, there.field, there.gap, effects, model, PastPoint<F>{seed.position});
  cross_layer(track, -there.thickness, effects);
  track.bend_in(F(model.central_field));
  update_with(track, seed, fit);
  // A seed's errors hold the scattering between its hits. What is left lies about as far out as its first.
  track.bend_in(there.field.axial);
  track.propagate(-2.0F * seed.lever);
  track.add_to_qop(-middle_hits * effects.loss * seed.first_layer);
  cross_layer(track, -seed.first_layer, effects);
}

/// `measurements` run from the inside out. They have operator[](index), surroundings(index), and inner_gap(), the
/// density between the beam line and the first. `middle` is
/// one of them. There is a `seed` only in place of its hits.
template <class F, class Measurements, class Observe = IgnoreInnovations>
DRIFTLINE_RULE TrackFit<F> fit_track(const Measurements& measurements, TrackShape shape, const Measurement<F>& middle,
                                     const SeedState<F>* seed, const Vector3<F>& beam, const FitModel& model,
                                     Observe observe = {}) {
  constexpr float largest_seed_chi2 = 25;   // Tuned: in either coordinate of a seed's hit.
  constexpr float width_for_a_seed = 0.3F;  // Margin: a helix through a seed's hits alone is that much better.
  DRIFTLINE_EXPECT(shape.count >= 3 && (seed == nullptr || shape.seed_hits == 0));
  const int last = shape.count - 1;
  Field<F> here = measurements.surroundings(last).field;
  TrackState<F> track = TrackState<F>::near(first_guess<F>(measurements[0], middle, measurements[last]),
                                            0.5F * (measurements.surroundings(0).field.axial + here.axial),
                                            shape.seed_hits == shape.count ? width_for_a_seed : 1);
  const MaterialEffects<F> effects = material_effects_on(track, model);
  TrackFit<F> result;
  Fit<F>& fit = result.fit;
  FitDetails<F>& details = result.details;
  fit.chi2_across = fit.chi2_along = fit.chi2_slope = fit.chi2_seed_position = fit.chi2_seed_momentum = F(0.0F);
  details.seed_chi2_along = details.worst_chi2 = F(0.0F);
  for (int index = last; index >= 0; --index) {
    const Measurement<F> measured = measurements[index];
    const Surroundings<F> there = measurements.surroundings(index);
    const Vector3<F> normal = cross(measured.across, measured.along);
    if (index < last) {
      cross_gap(track, here, measured.position, there.field, there.gap, effects, model,
                ToPlane<F>{measured.position, normal});
    }
    here = there.field;
    const Incidence<F> incidence = incidence_of(track, measured.across, measured.along, normal);
    const bool of_seed = index < shape.seed_hits;
    const HitInnovations<F> hit = update_position(track, measured, incidence, of_seed ? largest_seed_chi2 : FLT_MAX);
    observe(hit);
    if (of_seed) {
      fit.chi2_seed_position = fit.chi2_seed_position + hit.across.chi2 + hit.along.chi2;
      details.seed_chi2_along = details.seed_chi2_along + hit.along.chi2;
    } else {
      fit.chi2_across = fit.chi2_across + hit.across.chi2;
      fit.chi2_along = fit.chi2_along + hit.along.chi2;
      fit.chi2_slope = fit.chi2_slope + update_slope(track, measured, incidence);
      details.worst_chi2 = maximum(details.worst_chi2, hit.across.chi2 + hit.along.chi2);
    }
    cross_layer(track, -there.thickness * magnitude(incidence.per_depth), effects);
  }
  // Not before: the first few measurements leave the state far worse than the guess, and no place to linearise about.
  track.apply_correction();
  if (seed != nullptr) {
    pass_seed(track, here, *seed, effects, model, fit);
    track.apply_correction();
    here = seed->surroundings.field;
  }
  const Vector3<F> vertex{beam.x, beam.y, track.position.z - track.forwards(track.position) * track.direction.z};
  cross_gap(track, here, vertex, {F(0.0F), F(model.central_field)},
            seed != nullptr ? F(0.0F) : measurements.inner_gap(), effects, model, PastPoint<F>{beam});
  read_perigee(track, beam, model.central_field, fit, details.covariance);
  return result;
}

}  // namespace driftline::tracking
