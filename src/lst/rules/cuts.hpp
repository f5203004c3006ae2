#pragma once

#include "lst/rules/rows.hpp"
#include "tracking/detector/error_model.hpp"

namespace driftline::lst {

/// The settings as the rules on lanes read them.
struct Cuts {
  float max_curvature;
  float luminous_length;
  float max_impact;
  float mini_doublet_sigmas;
  float pointing_sigmas;
  float segment_sigmas;
  float triplet_sigmas;
  ErrorModel errors;
};

/// Whether a combination stands, and a chi-square by which the worst go first in a dense core.
template <class F>
struct Verdict {
  decltype(F(0.0F) < F(0.0F)) accepted;
  F cost;
};

/// The tracks of a dense core are stiff, whereas chance combinations fill the whole range of curvature.
template <class F>
DRIFTLINE_RULE F bend_cost(const F& curvature, const Cuts& cuts) {
  constexpr float cost_at_threshold = 6;  // Tuned.
  return magnitude(curvature) * (cost_at_threshold / cuts.max_curvature);
}

}  // namespace driftline::lst
