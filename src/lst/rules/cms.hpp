#pragma once

// The final stage of CMS's LST in June 2025 (RecoTracker/LSTCore in CMSSW). pT3s, T5s and pLS give way to better kinds
// and to each other, by distance in eta and phi, shared hits, and distance in a learned embedding. No verdict depends
// on another of its own step. docs/lst.md#the-final-stage

#include <array>

#include "lst/rules/hit_list.hpp"

namespace driftline::lst {

using Embedding = std::array<float, embedding_size>;

/// All that this stage looks at of a pLS or a T5.
struct CmsChain {
  Direction direction;
  HitList hits;
  float score;  ///< Higher is better.
  bool tight;   ///< A pLS is if it has four hits.
  bool flagged;
  Embedding embedding;
};

struct CmsSeededQuintuplet {
  ChainId seed;
  ChainId quintuplet;
  bool flagged;
};

struct CmsSeededTriplet {
  ChainId seed;
  Direction direction;
  bool flagged;
};

/// A pLS's is that of its momentum at its last hit. Another chain's is that of one anchor, seen from the origin: the
/// second if the chain starts in the first barrel layer or disk.
DRIFTLINE_RULE Direction cone_direction_of(const EventColumns& event, const ChainParts& chain) {
  if (chain.length == 0) {
    const Vector3<float>& direction = event.seed_states[chain.seed].direction;
    return {eta_of(direction.z), angle_of(direction.x, direction.y)};
  }
  const int anchor =
      event.layers[event.layer_of[event.mini_doublets[chain.mini_doublets[0]].module]].is_innermost ? 1 : 0;
  return seen_from_origin(event.measurements[chain.mini_doublets[anchor]].position);
}

/// Without its embedding.
DRIFTLINE_RULE CmsChain cms_chain_of(const EventColumns& event, ChainKind kind, ChainId id) {
  const ChainParts& chain = event.chains(kind).parts[id];
  const Grade& grade = event.chains(kind).grades[id];
  if (kind == ChainKind::seed && grade.duplicate) return {.flagged = true};
  return {cone_direction_of(event, chain),
          kind == ChainKind::seed ? list_of(event.seed_hits[chain.seed]) : outer_hits_of(event, chain), grade.score,
          grade.tight, grade.duplicate};
}

DRIFTLINE_RULE CmsSeededQuintuplet cms_seeded_quintuplet_of(const EventColumns& event, ChainId id) {
  const Chains& chains = event.chains(ChainKind::seeded_quintuplet);
  return {as_chain(chains.parts[id].seed), {chains.parts[id].constituents[1]}, chains.grades[id].duplicate};
}

DRIFTLINE_RULE CmsSeededTriplet cms_seeded_triplet_of(const EventColumns& event, ChainId id) {
  const Chains& chains = event.chains(ChainKind::seeded_triplet);
  return {as_chain(chains.parts[id].seed), cone_direction_of(event, chains.parts[id]), chains.grades[id].duplicate};
}

DRIFTLINE_RULE float squared_distance(const Embedding& a, const Embedding& b) {
  float sum = 0;
  for (std::size_t axis = 0; axis < a.size(); ++axis) sum += squared(a[axis] - b[axis]);
  return sum;
}

struct SharedHits {
  bool with_better;
  bool with_emitted;
};

/// Rivals come in sets, which have any_near().
struct CmsRules {
  Settings settings;
  Column<ChainId, CmsChain> seeds;
  Column<ChainId, CmsChain> quintuplets;
  Column<ChainId, CmsSeededQuintuplet> seeded_quintuplets;
  Column<ChainId, CmsSeededTriplet> seeded_triplets;

  /// `used` has the seeds of all pT5s.
  template <class Set>
  [[nodiscard]] DRIFTLINE_RULE bool keeps_seeded_triplet(ChainId id, const Set& used) const {
    const CmsSeededTriplet& own = seeded_triplets[id];
    return !own.flagged && !any_within(used, seeds, seeds[own.seed].direction, settings.cms_seed_cone, Any{});
  }

  /// `in_seeded` has the T5s of all pT5s, and is_in_seeded(id) says the same of one. `triplets` has all pT3s.
  template <class Set, class IsInSeeded>
  [[nodiscard]] DRIFTLINE_RULE bool keeps_quintuplet(ChainId id, const Set& unflagged, const Set& in_seeded,
                                                     IsInSeeded is_in_seeded, const Set& triplets) const {
    const CmsChain& own = quintuplets[id];
    if (own.flagged || is_in_seeded(id) || !own.tight) return false;
    const auto beats_it = [&](ChainId other) {
      return (is_in_seeded(other) || outranks(quintuplets, other, id)) &&
             are_duplicates(own, quintuplets[other], own.hits.shared_with(quintuplets[other].hits));
    };
    const auto repeats_it = [&](ChainId other) { return are_duplicates(own, quintuplets[other], 0); };
    return !unflagged.any_near(own.direction, {settings.cms_window, settings.cms_window}, beats_it) &&
           !any_within(in_seeded, quintuplets, own.direction, maximum(settings.cms_wide_cone, settings.cms_narrow_cone),
                       repeats_it) &&
           !any_within(triplets, seeded_triplets, own.direction, settings.cms_narrow_cone, Any{});
  }

  [[nodiscard]] DRIFTLINE_RULE bool is_quad(ChainId seed) const { return seeds[seed].tight && !seeds[seed].flagged; }
  [[nodiscard]] DRIFTLINE_RULE bool are_abreast(ChainId seed, ChainId other) const {
    return magnitude(seeds[other].direction.eta - seeds[seed].direction.eta) <= settings.cms_window;
  }
  [[nodiscard]] DRIFTLINE_RULE bool beats_seed(ChainId rival, ChainId seed) const {
    return are_abreast(seed, rival) && outranks(seeds, rival, seed);
  }

  /// `emitted` has the seeds of the pT5s and pT3s that are kept. `shares` says whether it shares a hit with one of
  /// those, and with one of the `quads` that beats it.
  template <class Set>
  [[nodiscard]] DRIFTLINE_RULE bool keeps_seed(ChainId id, const Set& quads, const Set& emitted, SharedHits shares,
                                               const Set& kept_quintuplets, const WorkingPoints& distances) const {
    const CmsChain& own = seeds[id];
    if (!is_quad(id)) return !own.flagged && settings.triplet_seeds;
    const auto beats_it = [&](ChainId other) { return beats_seed(other, id); };
    if (settings.clean_seeds &&
        (shares.with_better || any_within(quads, seeds, own.direction, settings.cms_seed_cone, beats_it)))
      return false;
    const auto embeds_near = [&](ChainId quintuplet) {
      return squared_distance(own.embedding, quintuplets[quintuplet].embedding) <
             squared(distances.at(own.direction.eta));
    };
    return !shares.with_emitted && !any_within(emitted, seeds, own.direction, settings.cms_emitted_seed_cone, Any{}) &&
           !any_within(kept_quintuplets, quintuplets, own.direction, settings.cms_wide_cone, embeds_near);
  }

 private:
  struct Any {
    DRIFTLINE_RULE bool operator()(ChainId /*rival*/) const { return true; }
  };

  /// Whether test(member) holds for any member with dR^2 under `cone`.
  template <class Set, class Objects, class Test>
  DRIFTLINE_RULE static bool any_within(const Set& members, const Objects& objects, const Direction& centre, float cone,
                                        Test test) {
    constexpr float rounding = 1.001F;  // Margin: the square must hold the whole circle.
    const float reach = rounding * square_root(cone);
    return members.any_near(centre, {reach, reach}, [&](ChainId member) {
      return squared_distance(centre, objects[member].direction) < cone && test(member);
    });
  }

  DRIFTLINE_RULE static bool outranks(const Column<ChainId, CmsChain>& chains, ChainId a, ChainId b) {
    return chains[a].score != chains[b].score ? chains[a].score > chains[b].score : b < a;
  }

  [[nodiscard]] DRIFTLINE_RULE bool are_duplicates(const CmsChain& a, const CmsChain& b, int shared_hits) const {
    const float cone = squared_distance(a.direction, b.direction);
    const float embedded = squared_distance(a.embedding, b.embedding);
    return (cone < settings.cms_wide_cone && embedded < settings.cms_near_embedding) ||
           (embedded < settings.cms_far_embedding &&
            (cone < settings.cms_narrow_cone || shared_hits >= settings.cms_shared_hits));
  }
};

}  // namespace driftline::lst
