#pragma once

#include <array>
#include <vector>

#include "lst/hit_index.hpp"
#include "lst/job.hpp"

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

/// The indices of the pT5s, pT3s, T5s and pLS that become candidates, in rising order.
using Selection = std::array<std::vector<std::int32_t>, 4>;

/// docs/lst.md lists the steps. `seed_distances` are the seed embedding's working points.
Selection apply_cms_rules(const CmsObjects& objects, const Settings& settings, const WorkingPoints& seed_distances,
                          bool exhaustive);

}  // namespace driftline::lst
