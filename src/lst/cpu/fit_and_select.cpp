#include "lst/cpu/fit_and_select.hpp"

namespace driftline::lst {

void FitAndSelect::flush() {
  if (waiting_.empty()) return;
  const Setup& setup = job_.setup;
  tasks_.clear();
  for (Chain& chain : waiting_)
    tasks_.push_back({chain.mini_doublets.data(), chain.mini_doublets[chain.length / 2], chain.seed, &chain.fit});
  setup.form.fit(tasks_, waiting_.front().length, job_.work.measurements, job_.work.seed_states, setup.cuts);
  fitting_.clear();
  for (Chain& chain : waiting_) {
    if (fits_well(chain, setup.settings, setup.cuts)) fitting_.push_back(&chain);
  }
  judge_.score<Chain>(fitting_);
  for (Chain* chain : fitting_) {
    const float eta = eta_of(chain->fit.cot);
    chain->tight = chain->score >= classifier_.tight.at(eta);
    if (chain->score >= classifier_.loose.at(eta)) accepted_.push_back(*chain);
  }
  waiting_.clear();
}

}  // namespace driftline::lst
