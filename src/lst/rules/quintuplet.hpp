#pragma once

// Two triplets that share a mini-doublet make a quintuplet if their fits agree in curvature and dip, the two parameters
// that do not depend on where along the helix they are taken. docs/lst-derivations.md#triplets-and-quintuplets

#include "lst/rules/event_columns.hpp"
#include "tracking/fit/fit_values.hpp"

namespace driftline::lst {

DRIFTLINE_RULE Verdict<float> continues(const EventColumns& event, ChainId inner, ChainId outer) {
  const Chains& triplets = event.chains(ChainKind::triplet);
  const Fit<float>& a = triplets.fits[inner];
  const Fit<float>& b = triplets.fits[outer];
  const float sigmas = event.settings.quintuplet_sigmas;
  if (!agree(a.curvature - b.curvature, a.curvature_variance + b.curvature_variance, sigmas) ||
      !agree(a.cot - b.cot, a.cot_variance + b.cot_variance, sigmas))
    return {};
  constexpr float chi2_per_logit = -2;  // Derived: a score is the logarithm of odds.
  return {true, disagreement(a, b) + chi2_per_logit * triplets.grades[outer].score};
}

DRIFTLINE_RULE ChainParts quintuplet_of(const EventColumns& event, ChainId inner, ChainId outer) {
  const auto& first = event.chains(ChainKind::triplet).parts[inner].mini_doublets;
  const auto& second = event.chains(ChainKind::triplet).parts[outer].mini_doublets;
  DRIFTLINE_EXPECT(first[2] == second[0]);
  return {.constituents = {inner.value, outer.value},
          .length = 5,
          .mini_doublets = {first[0], first[1], second[0], second[1], second[2]}};
}

}  // namespace driftline::lst
