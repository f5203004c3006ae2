#pragma once

// A seed states its momentum at its last hit and at the beam line, and errors of pT and eta alone. The other errors are
// modelled from its lever arm and the material. docs/lst-derivations.md#seeds

#include "lst/rules/seed.hpp"

namespace driftline::lst {

DRIFTLINE_RULE float curvature_of(const Seed& seed, const Vector3<float>& momentum, const DetectorView& detector) {
  return (seed.charge > 0 ? -detector.model.central_field : detector.model.central_field) / transverse(momentum);
}

DRIFTLINE_RULE Helix<float> helix_of(const Seed& seed, const Vector3<float>& position, const Vector3<float>& momentum,
                                     const DetectorView& detector) {
  const float pt = transverse(momentum);
  return {position, {momentum.x / pt, momentum.y / pt, momentum.z / pt}, curvature_of(seed, momentum, detector)};
}

DRIFTLINE_RULE Helix<float> helix_at_beam_line(const Seed& seed, const EventColumns& event) {
  Helix<float> helix = helix_of(seed, event.beam_spot, seed.momentum, event);
  helix.position = {helix.position.x - seed.dxy * helix.direction.y, helix.position.y + seed.dxy * helix.direction.x,
                    helix.position.z + seed.dz};
  return helix;
}

DRIFTLINE_RULE bool is_in_pixel_barrel(const Vector3<float>& position, const Settings& settings) {
  return magnitude(position.z) <= settings.pixel_barrel_length;
}

/// One that reaches into the outer tracker is taken at about its first hit instead, so that its track meets every outer
/// layer, and finds its hits there as any other does.
DRIFTLINE_RULE SeedState<float> state_of(const Seed& seed, const EventColumns& event) {
  constexpr float least_radius = 1;               // Margin, in cm.
  constexpr float lever_share = 0.3F;             // Tuned: of its last radius, back to the middle of its hits.
  constexpr float first_hit_share = 0.15F;        // Tuned: of the outer tracker's radius.
  constexpr float least_relative_error = 0.01F;   // Tuned: whatever a seed states, its curvature is no better,
  constexpr float reused_relative_error = 0.03F;  // nor better than this without its outer hits,
  constexpr float least_error = 1e-5F;            // nor, in 1/cm, better than that of 1 TeV.
  constexpr float largest_relative_error = 1e3F;  // Margins: these keep the variances finite and positive.
  constexpr float least_cot_variance = 1e-8F;
  constexpr float least_cot = 0.3F;
  constexpr float scattering_layers = 3;  // Tuned: so many layers' kinks blur its azimuth.
  const Settings& settings = event.settings;
  const bool is_long = reaches_outer_tracker(seed);
  const Helix<float> helix = is_long ? helix_at_beam_line(seed, event).after(first_hit_share * event.innermost_radius)
                                     : helix_of(seed, seed.last_position, seed.last_momentum, event);
  const float cot = helix.direction.z;
  const float steepness = 1 + squared(cot);
  const float secant = square_root(steepness);
  const float radius = maximum(transverse(helix.position), least_radius);
  const bool in_barrel = is_in_pixel_barrel(helix.position, settings);
  const float incidence = in_barrel ? 1 : 1 / maximum(magnitude(cot), least_cot);
  const PixelMaterial& material = event.pixel_material_at(cot);
  const float kink =
      material_effects_on(helix.curvature / (event.model.central_field * secant), secant, event.model).kink;
  const float alignment = squared(settings.alignment);
  const float scale = squared(settings.seed_error_scale);
  const float relative_error = minimum(seed.pt_error / transverse(seed.last_momentum), largest_relative_error);
  const float later_layers = 2 * material.inner.thickness + material.last.thickness;
  return {.position = helix.position,
          .direction = helix.direction,
          .curvature = helix.curvature,
          .lever = is_long ? 0 : lever_share * radius,
          .azimuth_variance = scattering_layers * kink * material.inner.thickness +
                              (alignment + squared(settings.pixel_across_error)) / squared(radius),
          .cot_variance = scale * squared(seed.eta_error) * steepness + least_cot_variance,
          .curvature_variance =
              squared(helix.curvature) *
                  (scale * squared(relative_error) + squared(is_long ? reused_relative_error : least_relative_error)) +
              squared(least_error),
          .offset_variance = alignment + squared(settings.pixel_across_error),
          .height_variance = alignment * steepness + squared(settings.pixel_along_error * (in_barrel ? 1 : cot)),
          .surroundings = {is_long ? 0 : material.last.thickness * incidence,
                           material.last.gap + (is_long ? later_layers / event.innermost_radius : 0),
                           event.field.at(helix.position)},
          .first_layer = material.first_in_barrel.thickness};
}

/// Seeds state no errors at the beam line, so those are carried back from the last hit, turning about half its radius.
DRIFTLINE_RULE Fit<float> perigee_of(const Seed& seed, const SeedState<float>& state) {
  const float pt = transverse(seed.momentum);
  const float radius = transverse(state.position);
  const float phi_variance = state.azimuth_variance + state.curvature_variance * squared(radius - state.lever);
  const float cot_variance = state.cot_variance + state.azimuth_variance * (1 + squared(state.direction.z));
  return {.curvature = state.curvature,
          .cos_phi = seed.momentum.x / pt,
          .sin_phi = seed.momentum.y / pt,
          .cot = seed.momentum.z / pt,
          .d0 = seed.dxy,
          .z0 = seed.dz,
          .curvature_variance = state.curvature_variance,
          .phi_variance = phi_variance,
          .cot_variance = cot_variance,
          .d0_variance = phi_variance * squared(radius / 2),
          .z0_variance = cot_variance * squared(radius / 2)};
}

/// Its score is minus the squared distances by which the seed misses its last hit in z, and the beam line.
DRIFTLINE_RULE Grade grade_of(const Seed& seed, const Fit<float>& fit, const Vector3<float>& beam_spot) {
  constexpr float furthest = 1e6F;  // Margin, in cm: keeps the score finite.
  const float radius = transverse(seed.last_position - beam_spot);
  const float z = beam_spot.z + fit.z0 + fit.cot * radius * arc_stretch(fit.curvature * radius / 2);
  return {-(squared(minimum(magnitude(z - seed.last_position.z), furthest)) + squared(fit.d0)), seed.hit_count == 4};
}

/// Fills the seed's state, and its chain of the kind `seed`.
DRIFTLINE_RULE void describe_seed(const EventColumns& event, SeedId id) {
  const Seed& seed = event.input_seeds[event.input_seed[id]];
  const SeedState<float> state = state_of(seed, event);
  const Fit<float> fit = perigee_of(seed, state);
  event.seed_states[id] = state;
  event.seeds().parts[as_chain(id)] = {.constituents = {id.value, id.value}, .seed = id};
  event.seeds().fits[as_chain(id)] = fit;
  event.seeds().grades[as_chain(id)] = grade_of(seed, fit, event.beam_spot);
}

}  // namespace driftline::lst
