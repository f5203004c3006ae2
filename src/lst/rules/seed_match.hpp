#pragma once

// A seed joins a triplet or quintuplet, to a pT3 or pT5, if their helices agree at the beam line in all five
// parameters. docs/lst-derivations.md#seeds

#include "lst/rules/event_columns.hpp"
#include "tracking/fit/fit_values.hpp"

namespace driftline::lst {

/// In eta and phi. The seed's own errors are smaller than those of a helix carried in from the outer tracker.
DRIFTLINE_RULE Direction seed_window_of(const Fit<float>& chain, float sigmas) {
  const Direction error = direction_error_of(chain);
  return {sigmas * error.eta, sigmas * error.phi};
}

/// For a seed within that window.
DRIFTLINE_RULE Verdict<float> matches(const Fit<float>& chain, const Fit<float>& seed, float sigmas) {
  if (!same_helix(chain, seed, sigmas)) return {};
  const float turn = chain.sin_phi * seed.cos_phi - chain.cos_phi * seed.sin_phi;
  return {true, disagreement(chain, seed) + squared(turn) / (chain.phi_variance + seed.phi_variance)};
}

/// A chain cannot match the seed if its |d0|, less as many of its own errors, is beyond this.
DRIFTLINE_RULE float impact_reach_of(const Fit<float>& seed, float sigmas) {
  constexpr float rounding = 1.001F;  // Margin.
  return rounding * (magnitude(seed.d0) + sigmas * square_root(seed.d0_variance));
}

DRIFTLINE_RULE ChainParts seeded_chain_of(const Chains& chains, ChainId chain, SeedId seed) {
  return {{seed.value, chain.value}, seed, chains.parts[chain].length, chains.parts[chain].mini_doublets};
}

/// is_taken(mini-doublet) says whether a pT5 has it.
template <class IsTaken>
DRIFTLINE_RULE bool may_take_seed(const EventColumns& event, const ChainParts& triplet, IsTaken is_taken) {
  // Tuned, in cm: a triplet that starts on longer strips points too poorly to tell one seed from another.
  constexpr float longest_first_cell = 1;
  constexpr int most_taken = 1;  // Tuned: with more it is the same particle.
  int taken = 0;
  for (int index = 0; index < 3; ++index) taken += is_taken(triplet.mini_doublets[index]) ? 1 : 0;
  return taken <= most_taken &&
         event.measurements[triplet.mini_doublets[0]].along_variance <= squared(longest_first_cell) / 12;
}

}  // namespace driftline::lst
