#include "lst/sieve.hpp"

#include "lst/features.hpp"

namespace driftline::lst {
namespace {

/// Every test fails for NaN, so nothing after this has to mind it.
bool fits_well(const Chain& chain, const Setup& setup) {
  const Fit<float>& fit = chain.fit;
  // Three measurements per mini-doublet and five per seed, less the helix's five parameters.
  const int degrees_of_freedom = 3 * chain.length - (chain.seed < 0 ? 5 : 0);
  const float excess = magnitude(fit.curvature) - setup.windows.max_curvature;
  constexpr float huge = 1e6F;
  return chi2_of(fit) < setup.settings.max_chi2 * to_float(degrees_of_freedom) &&
         (excess < 0 || squared(excess) < squared(setup.windows.triplet_sigmas) * fit.curvature_variance) &&
         fit.curvature_variance > 0 && fit.phi_variance > 0 && fit.cot_variance > 0 && fit.d0_variance > 0 && fit.z0_variance > 0 &&
         magnitude(fit.cot) + magnitude(fit.d0) + magnitude(fit.z0) + fit.phi_variance + fit.cot_variance < huge;
}

}  // namespace

void Sieve::flush() {
  const Setup& setup = job_.setup;
  setup.form.fit_chains(waiting_, job_.work.sites, job_.work.seed_states, setup.windows);
  std::erase_if(waiting_, [&](const Chain& chain) { return !fits_well(chain, setup); });
  score();
  for (Chain& chain : waiting_) {
    const float eta = eta_of(chain.fit.cot);
    chain.tight = chain.score >= classifier_.tight.at(eta);
    if (chain.score >= classifier_.loose.at(eta)) accepted_.push_back(chain);
  }
  waiting_.clear();
}

void Sieve::score() {
  if (!classifier_.network) {
    for (Chain& chain : waiting_) chain.score = -chi2_of(chain.fit);
    return;
  }
  inputs_.reshape(classifier_inputs, waiting_.size());
  for (std::size_t sample = 0; sample < waiting_.size(); ++sample) {
    const auto features = classifier_features(job_, waiting_[sample]);
    for (std::size_t index = 0; index < features.size(); ++index) inputs_.feature(index)[sample] = features[index];
  }
  job_.setup.evaluate(*classifier_.network, inputs_, outputs_);
  for (std::size_t sample = 0; sample < waiting_.size(); ++sample) waiting_[sample].score = outputs_.feature(0)[sample];
}

}  // namespace driftline::lst
