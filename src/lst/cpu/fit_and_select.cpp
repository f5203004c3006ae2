#include "lst/cpu/fit_and_select.hpp"

#include "lst/rules/features.hpp"
#include "lst/rules/grading.hpp"

namespace driftline::lst::cpu {

void ChainLists::clear() {
  parts.clear();
  fits.clear();
  grades.clear();
}

void append(ChainLists& to, const ChainLists& more) {
  driftline::append(to.parts, more.parts);
  driftline::append(to.fits, more.fits);
  driftline::append(to.grades, more.grades);
}

void FitAndSelect::flush() {
  if (count_ == 0) return;
  std::array<FitTask, batch_size> tasks;
  std::array<std::array<FitPoint, max_chain_length>, batch_size> points;
  std::array<Fit<float>, batch_size> fits;
  for (std::size_t index = 0; index < count_; ++index) {
    const ChainParts& chain = parts_[index];
    for (int place = 0; place < chain.length; ++place) {
      const MiniDoubletId own = chain.mini_doublets[place];
      points[index][place] = {&event_.measurements[own], &event_.surroundings_of(own)};
      prefetch(&event_.measurements[own]);
      prefetch(&event_.measurements[own].slope_variance);
      prefetch(&event_.surroundings_of(own));
    }
    tasks[index] = {points[index].data(), chain.length / 2, event_.inner_gap, state_if_any(event_, chain.seed),
                    &fits[index]};
  }
  tools_.kernels.fit(std::span(tasks).first(count_), {parts_[0].length, 0}, event_);

  const int degrees = degrees_of_freedom(parts_[0]);
  std::array<std::size_t, batch_size> good;
  std::size_t good_count = 0;
  for (std::size_t index = 0; index < count_; ++index) {
    if (fits_well(fits[index], degrees, event_)) good[good_count++] = index;
  }
  const bool has_network = tools_.models.has(classifier_of(kind_));
  if (has_network) {
    batch_.evaluate(tools_, classifier_of(kind_), good_count,
                    [&](std::size_t sample) { return inputs_of(event_, parts_[good[sample]], fits[good[sample]]); });
  }
  for (std::size_t sample = 0; sample < good_count; ++sample) {
    const Fit<float>& fit = fits[good[sample]];
    const auto [passed, grade] =
        judgement_of(event_, kind_, fit, has_network ? batch_.output(sample, 0) : plain_score(fit, degrees));
    if (!passed) continue;
    accepted_.parts.push_back(parts_[good[sample]]);
    accepted_.fits.push_back(fit);
    accepted_.grades.push_back(grade);
  }
  count_ = 0;
}

}  // namespace driftline::lst::cpu
