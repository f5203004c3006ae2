#pragma once

// How chains are joined, ranked and told to be duplicates.

#include <bit>

#include "lst/rules/compatibility.hpp"
#include "lst/rules/event_columns.hpp"
#include "lst/rules/fit_values.hpp"
#include "lst/rules/hit_list.hpp"

namespace driftline::lst {

DRIFTLINE_RULE Chain triplet_of(const Pair& pair, std::span<const Segment> segments) {
  return {.constituents = {pair.inner, pair.outer},
          .length = 3,
          .mini_doublets = {segments[pair.inner].inner, segments[pair.inner].outer, segments[pair.outer].outer}};
}

DRIFTLINE_RULE Chain quintuplet_of(const Pair& pair, std::span<const Chain> triplets) {
  const auto& inner = triplets[pair.inner].mini_doublets;
  const auto& outer = triplets[pair.outer].mini_doublets;
  return {.constituents = {pair.inner, pair.outer},
          .length = 5,
          .mini_doublets = {inner[0], inner[1], outer[0], outer[1], outer[2]}};
}

/// A score is the logarithm of odds, which a chi-square is minus twice over.
DRIFTLINE_RULE float quintuplet_cost(const Chain& inner, const Chain& outer) {
  return disagreement(inner.fit, outer.fit) - 2 * outer.score;
}

DRIFTLINE_RULE Chain seeded_chain_of(const Pair& match, std::span<const Chain> outer) {
  return {.constituents = {match.inner, match.outer},
          .seed = match.inner,
          .length = outer[match.outer].length,
          .mini_doublets = outer[match.outer].mini_doublets};
}

/// Calls visit(seed, cost) for each seed in `directions` that lies on the helix, in any order.
template <class Visit>
DRIFTLINE_RULE void for_each_seed_on(const Fit<float>& fit, const EventColumns& scene, const DirectionGrid& directions,
                                     float largest_impact, Visit visit) {
  const float sigmas = scene.cuts.seed_sigmas;
  if (magnitude(fit.d0) > largest_impact + sigmas * square_root(fit.d0_variance)) return;
  // The seed's own errors are smaller than those of a helix carried in from the outer tracker.
  const Direction reach{sigmas * square_root(fit.cot_variance / (1 + squared(fit.cot))),
                        sigmas * square_root(fit.phi_variance)};
  directions.for_each_near(direction_of(fit), reach, [&](std::int32_t seed) {
    const Fit<float>& other = scene.chain(ChainKind::seed, seed).fit;
    if (!same_helix(fit, other, sigmas)) return;
    visit(seed, disagreement(fit, other) + squared(fit.sin_phi * other.cos_phi - fit.cos_phi * other.sin_phi) /
                                               (fit.phi_variance + other.phi_variance));
  });
}

/// `used` is 1 for the mini-doublets of pT5s.
DRIFTLINE_RULE bool may_take_seed(const Chain& triplet, const EventColumns& scene, std::span<const std::uint8_t> used) {
  // A triplet that starts on long strips points too poorly to tell one seed from another.
  constexpr float longest_first_cell = 1;
  const auto& own = triplet.mini_doublets;
  return used[own[0]] + used[own[1]] + used[own[2]] <= 1 &&
         scene.measurements[own[0]].along_variance <= squared(longest_first_cell) / 12;
}

/// Bits that rise as the number does.
DRIFTLINE_RULE std::uint32_t rising_bits(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value + 0.0F);
  return value < 0 ? ~bits : bits | 1U << 31;
}

/// Orders chains: tight ones first, then by score, then in canonical order.
DRIFTLINE_RULE std::uint64_t rank_of(const Chain& chain, std::size_t index) {
  return ((chain.tight ? 0 : std::uint64_t{1} << 32) | ~rising_bits(chain.score)) << 31 | index;
}
DRIFTLINE_RULE std::int32_t index_in(std::uint64_t rank) { return static_cast<std::int32_t>(rank & INT32_MAX); }

DRIFTLINE_RULE HitList outer_hits_of(const EventColumns& scene, const Chain& chain) {
  HitList list;
  for (int index = 0; index < chain.length; ++index) {
    for (const std::int32_t hit : scene.mini_doublets[chain.mini_doublets[index]].hits) list.add(hit);
  }
  return list;
}

DRIFTLINE_RULE HitList seed_hits_of(const EventColumns& scene, std::int32_t seed) {
  HitList list;
  for (int index = 0; index < scene.seed_hits[seed].count; ++index) list.add(scene.seed_hits[seed].numbers[index]);
  return list;
}

/// The outer hits, and then the seed as one more.
DRIFTLINE_RULE HitList parts_of(const EventColumns& scene, const Chain& chain) {
  HitList list = outer_hits_of(scene, chain);
  if (chain.seed >= 0) list.add(static_cast<std::int32_t>(scene.x.size()) + chain.seed);
  return list;
}

/// The same seed counts as four hits.
DRIFTLINE_RULE bool are_duplicates(const Chain& a, const Chain& b, int shared_parts, int hits) {
  return shared_parts + (a.seed >= 0 && a.seed == b.seed ? 3 : 0) >= hits;
}

}  // namespace driftline::lst
