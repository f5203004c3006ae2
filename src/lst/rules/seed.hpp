#pragma once

// Which seeds are used, in which order, and which hits they hold. docs/lst-derivations.md#seeds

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

DRIFTLINE_RULE bool reaches_outer_tracker(const Seed& seed) {
  return seed.last_hit.index >= 0 ? seed.last_hit.is_outer : seed.hits[seed.hit_count - 1].is_outer;
}

/// A seed's distinct hits in rising order; of a longer one, as in LST, the first three and the last. A name tells a
/// pixel hit from the outer hit of the same index.
struct SeedHitNames {
  int count;
  std::array<std::uint32_t, 4> names;  ///< Filled up with UINT32_MAX, which no event's outer hit can be.
};

DRIFTLINE_RULE SeedHitNames names_of(const Seed& seed) {
  SeedHitNames own{};
  DRIFTLINE_UNROLL
  for (int index = 0; index < 4; ++index) {
    const SeedHit& hit = index == 3 && seed.last_hit.index >= 0 ? seed.last_hit : seed.hits[index];
    const std::uint32_t name = 2U * hit.index + (hit.is_outer ? 1 : 0);
    bool is_new = index < seed.hit_count && hit.index >= 0 && name != UINT32_MAX;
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
DRIFTLINE_RULE SeedHits numbered(const EventColumns& event, const SeedHitNames& own, NumberOf number_of) {
  SeedHits hits{own.count};
  for (int index = 0; index < own.count; ++index) {
    hits.hits[index] = number_of(own.names[index]);
    const HitId hit = HitId::at(own.names[index] / 2);
    if (own.names[index] % 2 == 1 && hit.value < event.x.rows.bound) hits.outer = hit;
  }
  return hits;
}

}  // namespace driftline::lst
