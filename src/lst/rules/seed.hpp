#pragma once

#include <bit>

#include "driftline/lst/event.hpp"
#include "driftline/lst/settings.hpp"
#include "lst/rules/fit.hpp"

namespace driftline::lst {

DRIFTLINE_RULE bool is_of_a_used_iteration(const Seed& seed) {
  constexpr std::uint32_t initial_step = 4;
  constexpr std::uint32_t high_pt_triplet_step = 22;
  return seed.iteration == initial_step || seed.iteration == high_pt_triplet_step;
}

DRIFTLINE_RULE std::array<float, 13> numbers_of(const Seed& seed) {
  return {seed.last_momentum.x,
          seed.last_momentum.y,
          seed.last_momentum.z,
          seed.last_position.x,
          seed.last_position.y,
          seed.last_position.z,
          seed.momentum.x,
          seed.momentum.y,
          seed.momentum.z,
          seed.dxy,
          seed.dz,
          seed.pt_error,
          seed.eta_error};
}

DRIFTLINE_RULE bool is_sound(float number) { return magnitude(number) <= 1e12F; }
DRIFTLINE_RULE bool has_sound_hit_count(const Seed& seed) { return seed.hit_count >= 1 && seed.hit_count <= 4; }

/// The canonical order is by these bits, and then by seed_precedes().
DRIFTLINE_RULE std::uint32_t first_key_of(const Seed& seed) {
  return std::bit_cast<std::uint32_t>(seed.last_momentum.z);
}

DRIFTLINE_RULE bool seed_precedes(std::span<const Seed> seeds, std::size_t a, std::size_t b) {
  const auto first = numbers_of(seeds[a]);
  const auto second = numbers_of(seeds[b]);
  DRIFTLINE_UNROLL
  for (std::size_t index = 0; index < first.size(); ++index) {
    if (first[index] != second[index]) return first[index] < second[index];
  }
  return seeds[a].hit_count != seeds[b].hit_count ? seeds[a].hit_count < seeds[b].hit_count : a < b;
}

/// Tells a pixel hit from the outer hit of the same index, which must not be negative.
DRIFTLINE_RULE std::uint32_t name_of(const SeedHit& hit) { return 2U * hit.index + (hit.is_outer ? 1 : 0); }

DRIFTLINE_RULE bool is_used(const Seed& seed, float min_pt) {
  const float pt = transverse(seed.last_momentum);
  // A seed along the beam has no helix to speak of.
  const float least = maximum(1e-6F, 1e-4F * magnitude(seed.last_momentum.z) + 1e-4F * magnitude(seed.momentum.z));
  return pt > min_pt - 2 * seed.pt_error && pt > least && transverse(seed.momentum) > least;
}

DRIFTLINE_RULE SeedState<float> state_of(const Seed& seed, const Settings& settings, const Cuts& cuts) {
  const float pt = transverse(seed.last_momentum);
  const float cot = seed.last_momentum.z / pt;
  const float curvature = (seed.charge > 0 ? -1.0F : 1.0F) * cuts.pt_per_radius / pt;
  const float scale = squared(settings.seed_error_scale);
  const float radius = maximum(transverse(seed.last_position), 1.0F);
  const float kink = kink_variance(curvature, cuts.layer_material * square_root(1 + cot * cot), cuts);
  // Whatever a seed states, its curvature is not trusted beyond a percent.
  const float floor = squared(0.01F * curvature) + squared(0.001F * cuts.max_curvature);
  return {.position = seed.last_position,
          .direction = {seed.last_momentum.x / pt, seed.last_momentum.y / pt, cot},
          .curvature = curvature,
          .lever = 0.3F * radius,
          .azimuth_variance = kink + cuts.alignment_variance / squared(radius),
          .cot_variance = scale * squared(seed.eta_error) * (1 + cot * cot) + 1e-8F,
          .curvature_variance = scale * squared(curvature * minimum(seed.pt_error / pt, 1e3F)) + floor};
}

/// Seeds state no errors at the beam line, so those are carried back from the last hit.
DRIFTLINE_RULE Fit<float> perigee_of(const Seed& seed, const SeedState<float>& state) {
  const float pt = transverse(seed.momentum);
  const float radius = transverse(seed.last_position);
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

/// Minus the squared distances by which the seed misses its last hit in z, and the beam line.
DRIFTLINE_RULE float score_of(const Seed& seed, const Fit<float>& fit) {
  const float radius = transverse(seed.last_position);
  const float z = fit.z0 + fit.cot * radius * arc_stretch(fit.curvature * radius / 2);
  return -(squared(minimum(magnitude(z - seed.last_position.z), 1e6F)) + squared(fit.d0));
}

/// The pLS at `index`.
DRIFTLINE_RULE Chain chain_of(const Seed& seed, const SeedState<float>& state, std::int32_t index) {
  const Fit<float> fit = perigee_of(seed, state);
  return {.constituents = {index, index},
          .seed = index,
          .fit = fit,
          .score = score_of(seed, fit),
          .tight = seed.hit_count == 4};
}

}  // namespace driftline::lst
