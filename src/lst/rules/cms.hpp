#pragma once

// The final stage of CMS's LST; docs/lst.md lists the steps. No verdict depends on another of its own step.

#include <array>
#include <vector>

#include "lst/direction_grid.hpp"
#include "lst/models.hpp"
#include "lst/rules/hit_list.hpp"

namespace driftline::lst {

/// All that the final stage of CMS's LST looks at. Positions in these lists are the canonical order.
struct CmsObjects {
  using Embedding = std::array<float, embedding_size>;

  struct Seed {
    Direction direction;
    HitList hits;
    float score;  ///< Higher is better, here and below.
    bool quad;
    bool flagged;
    Embedding embedding;
  };
  struct Quintuplet {
    Direction direction;
    HitList hits;
    float score;
    bool tight;
    bool flagged;
    Embedding embedding;
  };
  struct SeededQuintuplet {
    std::int32_t seed;
    std::int32_t quintuplet;
    bool flagged;
  };
  struct SeededTriplet {
    std::int32_t seed;
    Direction direction;
    bool flagged;
  };

  std::vector<Seed> seeds;
  std::vector<Quintuplet> quintuplets;
  std::vector<SeededQuintuplet> seeded_quintuplets;
  std::vector<SeededTriplet> seeded_triplets;
  std::size_t seed_hit_count = 0;
};

DRIFTLINE_RULE float squared_distance(const CmsObjects::Embedding& a, const CmsObjects::Embedding& b) {
  float sum = 0;
  for (std::size_t axis = 0; axis < a.size(); ++axis) sum += squared(a[axis] - b[axis]);
  return sum;
}

/// Whether `test(member)` holds for any member of the grid with dR^2 under `cone`.
template <class Object, class Test>
DRIFTLINE_RULE bool any_within(const DirectionGrid& members, std::span<const Object> objects, const Direction& centre,
                               float cone, Test test) {
  const float reach = 1.001F * square_root(cone);
  return members.any_near(centre, {reach, reach}, [&](std::int32_t member) {
    return squared_distance(centre, objects[member].direction) < cone && test(member);
  });
}
template <class Object>
DRIFTLINE_RULE bool any_within(const DirectionGrid& members, std::span<const Object> objects, const Direction& centre,
                               float cone) {
  return any_within(members, objects, centre, cone, [](std::int32_t) { return true; });
}

template <class Object>
DRIFTLINE_RULE bool outranks(std::span<const Object> objects, std::int32_t a, std::int32_t b) {
  return objects[a].score != objects[b].score ? objects[a].score > objects[b].score : a > b;
}

struct CmsRules {
  Settings settings;
  std::span<const CmsObjects::Seed> seeds;
  std::span<const CmsObjects::Quintuplet> quintuplets;
  std::span<const CmsObjects::SeededTriplet> seeded_triplets;
  std::span<const std::uint8_t> in_seeded;  ///< For each quintuplet, whether any pT5 has it.

  /// `used` has the seeds of all pT5s.
  [[nodiscard]] DRIFTLINE_RULE bool keeps_seeded_triplet(std::int32_t index, const DirectionGrid& used) const {
    const auto& own = seeded_triplets[index];
    return !own.flagged && !any_within(used, seeds, seeds[own.seed].direction, settings.cms_seed_cone);
  }

  struct QuintupletRivals {
    DirectionGrid unflagged;
    DirectionGrid in_seeded;
    DirectionGrid seeded_triplets;
  };

  [[nodiscard]] DRIFTLINE_RULE bool keeps_quintuplet(std::int32_t index, const QuintupletRivals& rivals) const {
    const auto& own = quintuplets[index];
    if (own.flagged || in_seeded[index] != 0 || !own.tight) return false;
    const auto beats_it = [&](std::int32_t other) {
      return (in_seeded[other] != 0 || outranks(quintuplets, other, index)) &&
             are_duplicates(own, quintuplets[other], own.hits.shared_with(quintuplets[other].hits));
    };
    const auto repeats_it = [&](std::int32_t other) { return are_duplicates(own, quintuplets[other], 0); };
    return !rivals.unflagged.any_near(own.direction, {settings.cms_window, settings.cms_window}, beats_it) &&
           !any_within(rivals.in_seeded, quintuplets, own.direction,
                       maximum(settings.cms_wide_cone, settings.cms_narrow_cone), repeats_it) &&
           !any_within(rivals.seeded_triplets, seeded_triplets, own.direction, settings.cms_narrow_cone);
  }

  struct SeedRivals {
    DirectionGrid quads;    ///< The unflagged ones.
    DirectionGrid emitted;  ///< The seeds of the pT5s and pT3s that are kept.
    DirectionGrid kept_quintuplets;
    WorkingPoints distances;
  };

  /// The last two have any_sharing(), as a HitIndex does, for the same seeds as the rivals of their names.
  template <class Index>
  [[nodiscard]] DRIFTLINE_RULE bool keeps_seed(std::int32_t index, const SeedRivals& rivals, Index& quads,
                                               Index& emitted) const {
    const auto& own = seeds[index];
    if (own.flagged || !own.quad) return !own.flagged && settings.triplet_seeds;
    const auto beats_it = [&](std::int32_t other) {
      return magnitude(seeds[other].direction.eta - own.direction.eta) <= settings.cms_window &&
             outranks(seeds, other, index);
    };
    if (settings.clean_seeds && (quads.any_sharing(own.hits, [&](std::int32_t other, int) {
          return beats_it(other);
        }) || any_within(rivals.quads, seeds, own.direction, settings.cms_seed_cone, beats_it)))
      return false;
    const auto embeds_near = [&](std::int32_t quintuplet) {
      return squared_distance(own.embedding, quintuplets[quintuplet].embedding) <
             squared(rivals.distances.at(own.direction.eta));
    };
    return !emitted.any_sharing(own.hits, [](std::int32_t, int) { return true; }) &&
           !any_within(rivals.emitted, seeds, own.direction, settings.cms_emitted_seed_cone) &&
           !any_within(rivals.kept_quintuplets, quintuplets, own.direction, settings.cms_wide_cone, embeds_near);
  }

  [[nodiscard]] DRIFTLINE_RULE bool are_duplicates(const CmsObjects::Quintuplet& a, const CmsObjects::Quintuplet& b,
                                                   int shared_hits) const {
    const float cone = squared_distance(a.direction, b.direction);
    const float embedded = squared_distance(a.embedding, b.embedding);
    return (cone < settings.cms_wide_cone && embedded < settings.cms_near_embedding) ||
           (embedded < settings.cms_far_embedding &&
            (cone < settings.cms_narrow_cone || shared_hits >= settings.cms_shared_hits));
  }
};

}  // namespace driftline::lst
