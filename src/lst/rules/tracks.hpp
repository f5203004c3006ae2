#pragma once

// Which chains are grown, and which tracks stand. A list of crossings has size() and operator[].

#include "lst/rules/compatibility.hpp"
#include "lst/rules/event_columns.hpp"

namespace driftline::lst {

struct ChainCrossings {
  const MiniDoublet* mini_doublets;
  const Chain* chain;

  [[nodiscard]] DRIFTLINE_RULE std::size_t size() const { return chain->length; }
  DRIFTLINE_RULE const Crossing& operator[](std::size_t index) const {
    return mini_doublets[chain->mini_doublets[index]];
  }
};

// What can be claimed is numbered through the outer hits, the seeds and the seeds' hits.
DRIFTLINE_RULE int claim_on_seed(const EventColumns& scene, int seed) {
  return static_cast<int>(scene.x.size()) + seed;
}
DRIFTLINE_RULE int claim_on_seed_hit(const EventColumns& scene, int hit) {
  return static_cast<int>(scene.x.size() + scene.seed_hits.size()) + hit;
}

template <class Crossings, class Visit>
DRIFTLINE_RULE void for_each_outer_hit(const Crossings& crossings, Visit visit) {
  for (std::size_t index = 0; index < crossings.size(); ++index) {
    for (const std::int32_t hit : crossings[index].hits) {
      if (hit >= 0) visit(hit);
    }
  }
}

template <class Crossings, class Visit>
DRIFTLINE_RULE void for_each_claim(const EventColumns& scene, std::int32_t seed, const Crossings& crossings,
                                   Visit visit) {
  for_each_outer_hit(crossings, visit);
  if (seed < 0) return;
  visit(claim_on_seed(scene, seed));
  const SeedHits& own = scene.seed_hits[seed];
  for (int hit = 0; hit < own.count; ++hit) visit(claim_on_seed_hit(scene, own.numbers[hit]));
}

/// Whether others hold its seed or too many of its hits.
template <class Crossings, class IsClaimed>
DRIFTLINE_RULE bool is_ruled_out(const EventColumns& scene, std::int32_t seed, const Crossings& crossings,
                                 IsClaimed is_claimed) {
  if (seed >= 0 && is_claimed(claim_on_seed(scene, seed))) return true;
  int hits = 0;
  int claimed = 0;
  for_each_outer_hit(crossings, [&](std::int32_t hit) {
    ++hits;
    claimed += is_claimed(hit) ? 1 : 0;
  });
  if (hits > 0) return to_float(claimed) > scene.settings.max_shared_fraction * to_float(hits);
  const SeedHits& own = scene.seed_hits[seed];
  for (int hit = 0; hit < own.count; ++hit) claimed += is_claimed(claim_on_seed_hit(scene, own.numbers[hit])) ? 1 : 0;
  return scene.settings.clean_seeds && claimed > scene.settings.max_shared_pixel_hits;
}

DRIFTLINE_RULE bool may_grow(ChainKind kind, const Chain& chain) {
  return !chain.duplicate && (chain.tight || (kind != ChainKind::triplet && kind != ChainKind::seed));
}

/// Chains are grown in this order. Neighbours meet the same modules, which are then still in the cache.
DRIFTLINE_RULE float place_in_growth(const Fit<float>& fit) {
  return (fit.cot < 0 ? 0.0F : 4.0F) + (fit.sin_phi < 0 ? fit.cos_phi : 2 - fit.cos_phi);
}

DRIFTLINE_RULE bool is_long_enough(int hit_count, std::int32_t seed) {
  constexpr int fewest_hits_with_seed = 6;
  constexpr int fewest_hits_alone = 8;
  return hit_count >= (seed < 0 ? fewest_hits_alone : fewest_hits_with_seed);
}

/// The measurement that is furthest from both ends, or -1 if none is far enough for a first guess of the helix.
template <class Sites>
DRIFTLINE_RULE std::int32_t middle_of(const Sites& measurements, int count) {
  std::int32_t middle = -1;
  float lever = 1;
  for (std::int32_t index = 1; index + 1 < count; ++index) {
    const Vector3<float> position = measurements[index].position;
    const float own = minimum(transverse(position - measurements[0].position),
                              transverse(position - measurements[count - 1].position));
    middle = own > lever ? index : middle;
    lever = maximum(lever, own);
  }
  return middle;
}

/// By which the tracks that passed are ranked.
template <class AnyTrack>
DRIFTLINE_RULE float worth_of(const EventColumns& scene, const AnyTrack& track) {
  const int hits = track.hit_count + (track.seed < 0 ? 0 : scene.seed_hits[track.seed].count);
  return track.score + scene.settings.hit_worth * to_float(hits);
}

/// Helices that differ by more than this in azimuth are never one track.
inline constexpr float same_track_reach = 0.03F;

DRIFTLINE_RULE bool has_similar_dip(const Fit<float>& own, float other_cot) {
  return magnitude(other_cot - own.cot) <= same_track_reach * (1 + magnitude(own.cot));
}

/// `turn` is the angle between their azimuths.
DRIFTLINE_RULE bool is_same_track(const Fit<float>& own, const Fit<float>& other, float turn, float sigmas) {
  return has_similar_dip(own, other.cot) && turn <= same_track_reach &&
         agree(turn, own.phi_variance + other.phi_variance, sigmas) && same_helix(own, other, sigmas);
}

}  // namespace driftline::lst
