#pragma once

// Which seeds are used, in which order, and which hits they hold. docs/lst-derivations.md#seeds

#include <bit>
#include <cstddef>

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

DRIFTLINE_RULE bool has_sound_hit_count(const Seed& seed) { return seed.hit_count >= 1 && seed.hit_count <= 4; }

DRIFTLINE_RULE bool reaches_outer_tracker(const Seed& seed) {
  if (seed.last_hit.index >= 0) return seed.last_hit.is_outer;
  return has_sound_hit_count(seed) && seed.hits[seed.hit_count - 1].is_outer;
}

/// As they follow each other in a Seed.
template <class F>
struct SeedNumbers {
  Vector3<F> momentum;
  F dxy;
  F dz;
  F pt_error;
  F eta_error;
  Vector3<F> last_position;
  Vector3<F> last_momentum;
};
static_assert(offsetof(Seed, hit_count) - offsetof(Seed, momentum) == sizeof(SeedNumbers<float>));

template <class F>
struct SeedValues : SeedNumbers<F> {
  F sign;     ///< Of its charge.
  F is_long;  ///< 1 if it reaches the outer tracker, and else 0.
};

template <class L>
DRIFTLINE_RULE SeedValues<typename L::F> values_in(const typename L::template Each<const Seed*>& seeds) {
  typename L::template Each<const SeedNumbers<float>*> numbers;
  typename L::template Each<float> signs;
  typename L::template Each<float> long_ones;
  for (int lane = 0; lane < L::count; ++lane) {
    numbers[lane] = reinterpret_cast<const SeedNumbers<float>*>(&seeds[lane]->momentum);
    signs[lane] = to_float(seeds[lane]->charge > 0 ? 1 : -1);
    long_ones[lane] = to_float(reaches_outer_tracker(*seeds[lane]) ? 1 : 0);
  }
  return {L::template gather<SeedNumbers>(numbers), L::load(signs.data()), L::load(long_ones.data())};
}
DRIFTLINE_RULE SeedValues<float> values_in(const Seed& seed) { return values_in<OneLane>({&seed}); }

template <class F>
DRIFTLINE_RULE MaskOf<F> is_sound_number(const F& number) {
  constexpr float largest = 1e12F;  // Margin: its square is still finite.
  return magnitude(number) <= largest;
}

/// Which of the SeedCounts a seed adds to.
enum class SeedUse : std::uint8_t { used, other_iteration, bad, failed_fit, without_charge, below_threshold };

/// What its numbers say of each lane's seed.
template <class L>
class SeedTests {
  using F = L::F;

 public:
  DRIFTLINE_RULE SeedTests(const SeedNumbers<F>& seed, const Settings& settings) : settings_(settings) {
    constexpr float pt_sigmas = 2;     // As in LST.
    constexpr float least_pt = 1e-6F;  // Margins: a seed along the beam has no helix to speak of.
    constexpr float least_tangent = 1e-4F;
    for (const F& number : __builtin_bit_cast(std::array<F, sizeof(seed) / sizeof(F)>, seed))
      sound_ = sound_ & L::set_of(is_sound_number(number));
    const F pt = transverse(seed.last_momentum);
    const F least = maximum(
        F(least_pt), least_tangent * magnitude(seed.last_momentum.z) + least_tangent * magnitude(seed.momentum.z));
    failed_ = L::set_of(pt <= least || transverse(seed.momentum) <= least);
    stiff_ = L::set_of(pt > settings.min_pt - pt_sigmas * seed.pt_error);
  }

  [[nodiscard]] DRIFTLINE_RULE SeedUse use_of(const Seed& seed, int lane) const {
    if (!settings_.seed_iterations.contains(seed.iteration)) return SeedUse::other_iteration;
    if (!sound_.has(lane) || !has_sound_hit_count(seed)) return SeedUse::bad;
    if (failed_.has(lane)) return SeedUse::failed_fit;
    if (seed.charge == 0) return SeedUse::without_charge;
    return stiff_.has(lane) ? SeedUse::used : SeedUse::below_threshold;
  }

 private:
  const Settings& settings_;
  L::Set sound_ = L::Set::first(L::count);
  L::Set failed_;
  L::Set stiff_;
};

DRIFTLINE_RULE SeedUse use_of(const Seed& seed, const Settings& settings) {
  return SeedTests<OneLane>(values_in(seed), settings).use_of(seed, 0);
}

DRIFTLINE_RULE std::size_t& count_of(SeedUse use, SeedCounts& counts) {
  return *std::array<std::size_t*, 6>{
      &counts.used,        &counts.other_iterations, &counts.bad,
      &counts.failed_fits, &counts.without_charge,   &counts.below_threshold}[static_cast<std::size_t>(use)];
}

/// By bands of eta, and then by azimuth. Neighbours in this order meet the same layers and modules, and each other.
template <class F>
DRIFTLINE_RULE F place_by_direction(const F& cos_phi, const F& sin_phi, const F& cot) {
  constexpr float bands = 8;       // Tuned: on either side.
  constexpr float whole_turn = 4;  // Derived: the span of the second term.
  const F band = round_down(bands * (1.0F + cot / (2.0F + magnitude(cot))));
  return band * whole_turn + where(sin_phi < 0.0F, 1.0F + cos_phi, 3.0F - cos_phi);
}

/// The canonical order is by this, which is not negative, and then by seed_precedes().
template <class F>
DRIFTLINE_RULE F first_key_of(const SeedNumbers<F>& seed) {
  const F per_pt = 1.0F / transverse(seed.momentum);
  return magnitude(place_by_direction(seed.momentum.x * per_pt, seed.momentum.y, seed.momentum.z * per_pt));
}

DRIFTLINE_RULE bool seed_precedes(const InputSeeds& seeds, InputSeedId a, InputSeedId b) {
  const Seed one = seeds[a];
  const Seed other = seeds[b];
  const auto first = numbers_of(one);
  const auto second = numbers_of(other);
  DRIFTLINE_UNROLL
  for (std::size_t index = 0; index < first.size(); ++index) {
    if (first[index] != second[index]) return first[index] < second[index];
  }
  return one.hit_count != other.hit_count ? one.hit_count < other.hit_count : a < b;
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
    if (own.names[index] % 2 == 1 && hit.value < event.x.rows.count()) hits.outer = hit;
  }
  return hits;
}

}  // namespace driftline::lst
