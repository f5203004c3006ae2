#include "lst/cpu/fit_and_select.hpp"

#include <map>
#include <numeric>
#include <tuple>

#include "lst/rules/features.hpp"
#include "lst/rules/tracks.hpp"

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
  std::array<Fit<float>, batch_size> fits;
  for (std::size_t index = 0; index < count_; ++index) {
    const ChainParts& chain = parts_[index];
    tasks[index] = {event_.measurements.data,
                    event_.surroundings.data,
                    chain.mini_doublets.data(),
                    chain.length / 2,
                    event_.inner_gap,
                    state_if_any(event_, chain.seed),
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

void fit_tracks(const Tools& tools, const EventColumns& event, std::span<FollowedTrack> tracks) {
  constexpr int most_pixel_hits = 4;
  std::size_t room = 0;
  for (const FollowedTrack& track : tracks) room += track.module_count + most_pixel_hits;
  std::vector<Measurement<float>> measurements;
  std::vector<Surroundings<float>> surroundings;
  measurements.reserve(room);
  surroundings.reserve(room);
  std::vector<MiniDoubletId> in_order(room);
  std::iota(in_order.begin(), in_order.end(), MiniDoubletId{0});
  std::vector<TrackFit<float>> fits(tracks.size());
  std::map<std::tuple<int, int, bool>, std::vector<FitTask>> batches;
  std::vector<int> pixel_hits(tracks.size());
  for (std::size_t index = 0; index < tracks.size(); ++index) {
    if (!is_worth_fitting(tracks[index])) continue;
    const TrackMeasurements own = measurements_of(event, tracks[index]);
    const auto [count, seed_hits] = own.shape();
    FitTask task{measurements.data() + measurements.size(),
                 surroundings.data() + surroundings.size(),
                 in_order.data(),
                 0,
                 own.inner_gap(),
                 seed_hits > 0 ? nullptr : state_if_any(event, tracks[index].seed),
                 &fits[index].fit,
                 &fits[index].details};
    for (int place = 0; place < count; ++place) {
      measurements.push_back(own[place]);
      surroundings.push_back(own.surroundings(place));
    }
    pixel_hits[index] = seed_hits;
    task.middle = middle_of(task.measurements, count);
    if (task.middle >= 0) batches[{count, seed_hits, task.seed != nullptr}].push_back(task);
  }
  for (const auto& [shape, tasks] : batches) tools.kernels.fit(tasks, {std::get<0>(shape), std::get<1>(shape)}, event);
  for (std::size_t index = 0; index < tracks.size(); ++index)
    give_fit(event, tracks[index], fits[index], pixel_hits[index]);
}

}  // namespace driftline::lst::cpu
