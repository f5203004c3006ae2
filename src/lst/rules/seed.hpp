#pragma once

// A seed states its momentum at its last hit and at the beam line, and errors of pT and eta alone. The other errors are
// modelled from its lever arm and the material. docs/lst-derivations.md#seeds

#include <bit>

#include "lst/rules/event_columns.hpp"

namespace driftline::lst {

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

DRIFTLINE_RULE bool is_sound(float number) {
  constexpr float largest = 1e12F;  // Margin: its square is still finite.
  return magnitude(number) <= largest;
}
DRIFTLINE_RULE bool has_sound_hit_count(const Seed& seed) { return seed.hit_count >= 1 && seed.hit_count <= 4; }
DRIFTLINE_RULE bool is_sound(const Seed& seed) {
  int faults = has_sound_hit_count(seed) ? 0 : 1;
  for (const float number : numbers_of(seed)) faults += is_sound(number) ? 0 : 1;
  return faults == 0;
}

/// Which of the SeedCounts a seed adds to.
enum class SeedUse : std::uint8_t { used, other_iteration, bad, failed_fit, without_charge, below_threshold };

DRIFTLINE_RULE SeedUse use_of(const Seed& seed, const Settings& settings) {
  constexpr float pt_sigmas = 2;     // As in LST.
  constexpr float least_pt = 1e-6F;  // Margins: a seed along the beam has no helix to speak of.
  constexpr float least_tangent = 1e-4F;
  if (!settings.seed_iterations.contains(seed.iteration)) return SeedUse::other_iteration;
  if (!is_sound(seed)) return SeedUse::bad;
  const float pt = transverse(seed.last_momentum);
  const float least =
      maximum(least_pt, least_tangent * magnitude(seed.last_momentum.z) + least_tangent * magnitude(seed.momentum.z));
  if (pt <= least || transverse(seed.momentum) <= least) return SeedUse::failed_fit;
  if (seed.charge == 0) return SeedUse::without_charge;
  return pt > settings.min_pt - pt_sigmas * seed.pt_error ? SeedUse::used : SeedUse::below_threshold;
}

DRIFTLINE_RULE std::size_t& count_of(SeedUse use, SeedCounts& counts) {
  return *std::array{
      &counts.used,        &counts.other_iterations, &counts.bad,
      &counts.failed_fits, &counts.without_charge,   &counts.below_threshold}[static_cast<std::size_t>(use)];
}

/// The canonical order is by these bits, and then by seed_precedes().
DRIFTLINE_RULE std::uint32_t first_key_of(const Seed& seed) {
  return std::bit_cast<std::uint32_t>(seed.last_momentum.z);
}

DRIFTLINE_RULE bool seed_precedes(const Column<InputSeedId, const Seed>& seeds, InputSeedId a, InputSeedId b) {
  const auto first = numbers_of(seeds[a]);
  const auto second = numbers_of(seeds[b]);
  DRIFTLINE_UNROLL
  for (std::size_t index = 0; index < first.size(); ++index) {
    if (first[index] != second[index]) return first[index] < second[index];
  }
  return seeds[a].hit_count != seeds[b].hit_count ? seeds[a].hit_count < seeds[b].hit_count : a < b;
}

/// A seed's distinct hits in rising order. A name tells a pixel hit from the outer hit of the same index.
struct SeedHitNames {
  int count;
  std::array<std::uint32_t, 4> names;  ///< Filled up with UINT32_MAX, which no event's outer hit can be.
};

DRIFTLINE_RULE SeedHitNames names_of(const Seed& seed) {
  SeedHitNames own{};
  DRIFTLINE_UNROLL
  for (int index = 0; index < 4; ++index) {
    const std::uint32_t name = 2U * seed.hits[index].index + (seed.hits[index].is_outer ? 1 : 0);
    bool is_new = index < seed.hit_count && seed.hits[index].index >= 0 && name != UINT32_MAX;
    for (int before = 0; before < index; ++before) is_new = is_new && name != own.names[before];
    own.names[index] = is_new ? name : UINT32_MAX;
    own.count += is_new ? 1 : 0;
  }
  const auto order = [&](int a, int b) {
    const std::uint32_t lower = minimum(own.names[a], own.names[b]);
    own.names[b] = maximum(own.names[a], own.names[b]);
    own.names[a] = lower;
  };
  order(0, 1);
  order(2, 3);
  order(0, 2);
  order(1, 3);
  order(1, 2);
  return own;
}

/// number_of(name) gives each hit's SeedHitId.
template <class NumberOf>
DRIFTLINE_RULE SeedHits numbered(const SeedHitNames& own, NumberOf number_of) {
  SeedHits hits{own.count};
  for (int index = 0; index < own.count; ++index) hits.hits[index] = number_of(own.names[index]);
  return hits;
}

DRIFTLINE_RULE SeedState<float> state_of(const Seed& seed, const DetectorView& detector) {
  constexpr float least_radius = 1;               // Margin, in cm.
  constexpr float lever_share = 0.3F;             // Tuned: of its last radius, back to the middle of its hits.
  constexpr float least_relative_error = 0.01F;   // Tuned: whatever a seed states, its curvature is no better,
  constexpr float least_error_share = 0.001F;     // nor better than this share of the threshold's.
  constexpr float largest_relative_error = 1e3F;  // Margins: these keep the variances finite and positive.
  constexpr float least_cot_variance = 1e-8F;
  const ErrorModel& errors = detector.cuts.errors;
  const float pt = transverse(seed.last_momentum);
  const float cot = seed.last_momentum.z / pt;
  const float curvature =
      ((seed.charge > 0) == (detector.settings.field > 0) ? -1.0F : 1.0F) * detector.pt_per_radius / pt;
  const float scale = squared(detector.settings.seed_error_scale);
  const float radius = maximum(transverse(seed.last_position), least_radius);
  const float kink = kink_variance(curvature, errors.layer_material * square_root(1 + cot * cot), errors);
  const float floor = squared(least_relative_error * curvature) + squared(least_error_share * errors.soft_curvature);
  return {
      .position = seed.last_position,
      .direction = {seed.last_momentum.x / pt, seed.last_momentum.y / pt, cot},
      .curvature = curvature,
      .lever = lever_share * radius,
      .azimuth_variance = kink + errors.alignment_variance / squared(radius),
      .cot_variance = scale * squared(seed.eta_error) * (1 + cot * cot) + least_cot_variance,
      .curvature_variance = scale * squared(curvature * minimum(seed.pt_error / pt, largest_relative_error)) + floor};
}

/// Seeds state no errors at the beam line, so those are carried back from the last hit, turning about half its radius.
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

/// Its score is minus the squared distances by which the seed misses its last hit in z, and the beam line.
DRIFTLINE_RULE Grade grade_of(const Seed& seed, const Fit<float>& fit) {
  constexpr float furthest = 1e6F;  // Margin, in cm: keeps the score finite.
  const float radius = transverse(seed.last_position);
  const float z = fit.z0 + fit.cot * radius * arc_stretch(fit.curvature * radius / 2);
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
  event.seeds().grades[as_chain(id)] = grade_of(seed, fit);
}

}  // namespace driftline::lst
