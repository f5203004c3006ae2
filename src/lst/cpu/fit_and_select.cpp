#include "lst/cpu/fit_and_select.hpp"

#include <map>
#include <numeric>

#include "lst/rules/features.hpp"
#include "lst/rules/tracks.hpp"

namespace driftline::lst::cpu {
namespace {

const SeedState<float>* state_if_any(const EventColumns& event, SeedId seed) {
  return seed.exists() ? &event.seed_states[seed] : nullptr;
}

}  // namespace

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
  std::array<Fit<float>, batch_size> fits;
  for (std::size_t index = 0; index < count_; ++index) {
    const ChainParts& chain = parts_[index];
    tasks[index] = {event_.measurements.data, chain.mini_doublets.data(), chain.length / 2,
                    state_if_any(event_, chain.seed), &fits[index]};
  }
  tools_.kernels.fit(std::span(tasks).first(count_), parts_[0].length, event_.cuts.errors);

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

void fit_tracks(const Tools& tools, const EventColumns& event, std::span<FollowedTrack> tracks) {
  std::size_t total = 0;
  for (const FollowedTrack& track : tracks) total += track.module_count;
  std::vector<Measurement<float>> measurements;
  measurements.reserve(total);
  std::vector<MiniDoubletId> in_order(total);
  std::iota(in_order.begin(), in_order.end(), MiniDoubletId{0});
  std::vector<Fit<float>> fits(tracks.size());
  std::map<std::pair<int, bool>, std::vector<FitTask>> batches;
  for (std::size_t index = 0; index < tracks.size(); ++index) {
    const FollowedTrack& track = tracks[index];
    if (!is_a_track(track)) continue;
    const Measurement<float>* own = measurements.data() + measurements.size();
    for (const Stub& stub : track.hits()) measurements.push_back(measurement_of(event, stub));
    if (const int middle = middle_of(own, track.module_count); middle >= 0) {
      batches[{track.module_count, track.seed.exists()}].push_back(
          {own, in_order.data(), middle, state_if_any(event, track.seed), &fits[index]});
    }
  }
  for (const auto& [shape, tasks] : batches) tools.kernels.fit(tasks, shape.first, event.cuts.errors);
  for (std::size_t index = 0; index < tracks.size(); ++index) give_fit(event, tracks[index], fits[index]);
}

}  // namespace driftline::lst::cpu
