#pragma once

#include "silicon/rules/rows.hpp"

namespace driftline::silicon {

/// One search of the hits that are still free.
struct Pass {
  float max_curvature;
  float max_impact;
  float max_z0;
  float impact_variance;  ///< Positive if its tracks are taken to come from the beam line.
  int seeds_per_hit;
  float min_seed_score;
  float firm_score;                   ///< After it, tracks with this much keep their hits from later passes.
  Groups<LayerId, const Link> links;  ///< By their middle layer.

  [[nodiscard]] DRIFTLINE_RULE bool is_prompt() const { return impact_variance > 0; }
};

}  // namespace driftline::silicon
