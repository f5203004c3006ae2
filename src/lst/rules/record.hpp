#pragma once

#include "lst/rules/fit_values.hpp"

namespace driftline::lst {

DRIFTLINE_RULE CandidateType type_of(int hit_count, std::int32_t seed) {
  constexpr int quintuplet_hits = 10;
  if (hit_count == 0) return CandidateType::seed;
  if (seed >= 0) return hit_count >= quintuplet_hits ? CandidateType::seeded_quintuplet : CandidateType::seeded_triplet;
  return hit_count >= quintuplet_hits ? CandidateType::quintuplet : CandidateType::quadruplet;
}

/// Its place in candidate_types.
DRIFTLINE_RULE int order_of(CandidateType type) {
  constexpr auto types = candidate_types;
  int place = 0;
  while (types[place] != type) ++place;
  return place;
}

/// A Candidate without its modules, which a GPU can make too.
struct Record {
  CandidateType type;
  ChainKind built_as;
  std::int32_t index;
  std::array<std::int32_t, 2> constituents;
  std::int32_t seed;
  float centre_x;
  float centre_y;
  float radius;
  int charge;
  float pt;
  Direction direction;
  float d0;
  float z0;
  std::array<float, 5> errors;  ///< Of pt, eta, phi, d0 and z0.
  float chi2;
  int degrees_of_freedom;
};

/// `input_seed` is among the event's seeds, or -1.
DRIFTLINE_RULE Record record_of(ChainKind built_as, std::int32_t index, const Chain& chain, std::int32_t input_seed,
                                const Fit<float>& fit, int hits, int modules, const Cuts& cuts) {
  // A straight track gets a radius of 100 km rather than none.
  constexpr float least_curvature = 1e-7F;
  const float radius = 1 / maximum(magnitude(fit.curvature), least_curvature);
  const float pt = cuts.pt_per_radius * radius;
  const float centre_leftwards = fit.d0 + (fit.curvature < 0 ? -radius : radius);
  return {.type = type_of(hits, input_seed),
          .built_as = built_as,
          .index = index,
          .constituents = chain.constituents,
          .seed = input_seed,
          .centre_x = -centre_leftwards * fit.sin_phi,
          .centre_y = centre_leftwards * fit.cos_phi,
          .radius = radius,
          .charge = fit.curvature < 0 ? 1 : -1,
          .pt = pt,
          .direction = direction_of(fit),
          .d0 = fit.d0,
          .z0 = fit.z0,
          .errors = {pt * radius * square_root(fit.curvature_variance),
                     square_root(fit.cot_variance / (1 + squared(fit.cot))), square_root(fit.phi_variance),
                     square_root(fit.d0_variance), square_root(fit.z0_variance)},
          .chi2 = chi2_of(fit),
          .degrees_of_freedom = degrees_of_freedom(hits, modules, input_seed)};
}

}  // namespace driftline::lst
