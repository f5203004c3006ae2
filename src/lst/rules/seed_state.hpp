#pragma once

// A seed states its momentum at its last hit and at the beam line, and errors of pT and eta alone. The other errors are
// modelled from its lever arm and the material. docs/lst-derivations.md#seeds

#include "lst/rules/seed.hpp"

namespace driftline::lst {

template <class F>
DRIFTLINE_RULE F curvature_of(const SeedValues<F>& seed, const Vector3<F>& momentum, const DetectorView& detector) {
  return -seed.sign * detector.model.central_field / transverse(momentum);
}

template <class F>
DRIFTLINE_RULE Helix<F> helix_of(const SeedValues<F>& seed, const Vector3<F>& position, const Vector3<F>& momentum,
                                 const DetectorView& detector) {
  const F pt = transverse(momentum);
  return {position, {momentum.x / pt, momentum.y / pt, momentum.z / pt}, curvature_of(seed, momentum, detector)};
}

template <class F>
DRIFTLINE_RULE Helix<F> helix_at_beam_line(const SeedValues<F>& seed, const EventColumns& event) {
  const Vector3<float>& beam = event.beam_spot;
  Helix<F> helix = helix_of(seed, {}, seed.momentum, event);
  helix.position = {beam.x - seed.dxy * helix.direction.y, beam.y + seed.dxy * helix.direction.x, beam.z + seed.dz};
  return helix;
}

template <class F>
DRIFTLINE_RULE auto is_in_pixel_barrel(const Vector3<F>& position, const Settings& settings) {
  return magnitude(position.z) <= settings.pixel_barrel_length;
}

/// One that reaches into the outer tracker is taken at about its first hit instead, so that its track meets every outer
/// layer, and finds its hits there as any other does.
template <class L, class F = L::F>
DRIFTLINE_RULE SeedState<F> state_of(const SeedValues<F>& seed, const EventColumns& event) {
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
  const auto is_long = seed.is_long > 0.0F;
  Helix<F> helix = helix_of(seed, seed.last_position, seed.last_momentum, event);
  if (any(is_long))
    L::assign(L::set_of(is_long), helix,
              helix_at_beam_line(seed, event).after(F(first_hit_share * event.innermost_radius)));
  const F cot = helix.direction.z;
  const F steepness = 1.0F + squared(cot);
  const F secant = square_root(steepness);
  const F radius = maximum(transverse(helix.position), F(least_radius));
  const auto in_barrel = is_in_pixel_barrel(helix.position, settings);
  const F incidence = where(in_barrel, F(1.0F), 1.0F / maximum(magnitude(cot), F(least_cot)));
  const PixelMaterial<F> material = L::template gather<PixelMaterial>(event.pixel_materials_at<L>(cot));
  const F kink = material_effects_on(helix.curvature / (event.model.central_field * secant), secant, event.model).kink;
  const float alignment = squared(settings.alignment);
  const float scale = squared(settings.seed_error_scale);
  const float offset_variance = alignment + squared(settings.pixel_across_error);
  const F relative_error = minimum(seed.pt_error / transverse(seed.last_momentum), F(largest_relative_error));
  const F later_layers = 2.0F * material.inner.thickness + material.last.thickness;
  const F zero(0.0F);
  return {
      .position = helix.position,
      .direction = helix.direction,
      .curvature = helix.curvature,
      .lever = where(is_long, zero, lever_share * radius),
      .azimuth_variance = scattering_layers * kink * material.inner.thickness + offset_variance / squared(radius),
      .cot_variance = scale * squared(seed.eta_error) * steepness + least_cot_variance,
      .curvature_variance =
          squared(helix.curvature) * (scale * squared(relative_error) +
                                      squared(where(is_long, F(reused_relative_error), F(least_relative_error)))) +
          squared(least_error),
      .offset_variance = F(offset_variance),
      .height_variance = alignment * steepness + squared(settings.pixel_along_error * where(in_barrel, F(1.0F), cot)),
      .surroundings = {where(is_long, zero, material.last.thickness * incidence),
                       material.last.gap + where(is_long, later_layers / event.innermost_radius, zero),
                       event.field.at<L>(helix.position)},
      .first_layer = material.first_in_barrel.thickness};
}

/// Seeds state no errors at the beam line, so those are carried back from the last hit, turning about half its radius.
template <class F>
DRIFTLINE_RULE Fit<F> perigee_of(const SeedValues<F>& seed, const SeedState<F>& state) {
  const F pt = transverse(seed.momentum);
  const F radius = transverse(state.position);
  const F phi_variance = state.azimuth_variance + state.curvature_variance * squared(radius - state.lever);
  const F cot_variance = state.cot_variance + state.azimuth_variance * (1.0F + squared(state.direction.z));
  return {.curvature = state.curvature,
          .cos_phi = seed.momentum.x / pt,
          .sin_phi = seed.momentum.y / pt,
          .cot = seed.momentum.z / pt,
          .d0 = seed.dxy,
          .z0 = seed.dz,
          .curvature_variance = state.curvature_variance,
          .phi_variance = phi_variance,
          .cot_variance = cot_variance,
          .d0_variance = phi_variance * squared(0.5F * radius),
          .z0_variance = cot_variance * squared(0.5F * radius)};
}

/// Minus the squared distances by which the seed misses its last hit in z, and the beam line.
template <class F>
DRIFTLINE_RULE F score_of(const SeedValues<F>& seed, const EventColumns& event) {
  constexpr float furthest = 1e6F;  // Margin, in cm: keeps the score finite.
  const Vector3<float>& beam = event.beam_spot;
  const F curvature = curvature_of(seed, seed.last_momentum, event);
  const F cot = seed.momentum.z / transverse(seed.momentum);
  const F radius = square_root(squared(seed.last_position.x - beam.x) + squared(seed.last_position.y - beam.y));
  const F z = beam.z + seed.dz + cot * radius * arc_stretch(0.5F * curvature * radius);
  return -(squared(minimum(magnitude(z - seed.last_position.z), F(furthest))) + squared(seed.dxy));
}

/// Fills the states of the first `count` seeds, and their chains of the kind `seed` but for the grade. No stage reads
/// those of a duplicate.
template <class L>
DRIFTLINE_RULE void describe_seeds(const EventColumns& event, const SeedId* ids, int count) {
  typename L::template Each<const Seed*> seeds;
  typename L::template Each<Seed> spare;
  for (int lane = 0; lane < L::count; ++lane)
    seeds[lane] = event.input_seeds.read(event.input_seed[ids[minimum(lane, count - 1)]], spare[lane]);
  const auto values = values_in<L>(seeds);
  const auto state = state_of<L>(values, event);
  const auto fit = perigee_of(values, state);
  const auto states = L::template unpack<SeedState>(state);
  const auto fits = L::template unpack<Fit>(fit);
  const auto etas = L::each(eta_of(fit.cot));
  const auto phis = L::each(angle_of(fit.cos_phi, fit.sin_phi));
  for (const int lane : L::Set::first(count)) {
    const SeedId id = ids[lane];
    event.seed_states[id] = states[lane];
    event.seeds().parts[as_chain(id)] = {.constituents = {id.value, id.value}, .seed = id};
    event.seeds().fits[as_chain(id)] = fits[lane];
    event.seed_direction[id] = {etas[lane], phis[lane]};
  }
}

}  // namespace driftline::lst
