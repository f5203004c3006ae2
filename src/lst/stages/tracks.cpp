#include <algorithm>
#include <map>
#include <ranges>

#include "lst/claims.hpp"
#include "lst/cpu/fit_and_select.hpp"
#include "lst/rules/following.hpp"
#include "lst/stages/duplicates.hpp"

namespace driftline::lst {
namespace {

using Choice = std::pair<ChainKind, std::int32_t>;

/// One chain for each particle, as far as shared hits tell: by kind, and within a kind the best first.
std::vector<Choice> chains_worth_growing(const EventWork& job, std::span<const ChainKind> kinds, Claims& claims) {
  const Objects& objects = job.work.objects;
  std::vector<Choice> chosen;
  for (const ChainKind kind : kinds) {
    const std::vector<Chain>& chains = objects.of_kind(kind);
    const auto crossings_of = [&](const Chain& chain) { return ChainCrossings{objects.mini_doublets.data(), &chain}; };
    const auto is_out = [&](const Chain& chain) {
      return !may_grow(kind, chain) || claims.rule_out(chain.seed, crossings_of(chain));
    };
    for (const std::int32_t index : kind == ChainKind::seed ? job.work.best_seeds : best_first(chains, is_out)) {
      if (is_out(chains[index])) continue;
      claims.add(chains[index].seed, crossings_of(chains[index]));
      chosen.emplace_back(kind, index);
    }
  }
  std::vector<std::pair<float, Choice>> placed;
  placed.reserve(chosen.size());
  for (const Choice& choice : chosen)
    placed.emplace_back(place_in_growth(objects.of_kind(choice.first)[choice.second].fit), choice);
  std::ranges::sort(placed);
  std::ranges::copy(placed | std::views::values, chosen.begin());
  return chosen;
}

/// Fits tracks of one length together. Returns those that fit well.
std::vector<Track*> fit_tracks(const EventWork& job, std::span<Track> tracks) {
  const EventColumns scene = job.scene();
  std::vector<Measurement<float>> measurements;
  for (const Track& track : tracks) {
    for (const Crossing& crossing : track.crossings) measurements.push_back(scene.measurement_of(crossing));
  }
  std::vector<std::int32_t> numbers(measurements.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::map<std::pair<std::size_t, bool>, std::vector<FitTask>> batches;
  for (std::int32_t first = 0; Track& track : tracks) {
    const std::int32_t middle = middle_of(&measurements[first], static_cast<int>(track.crossings.size()));
    if (middle >= 0)
      batches[{track.crossings.size(), track.seed >= 0}].push_back(
          {&numbers[first], first + middle, track.seed, &track.fit});
    first += static_cast<std::int32_t>(track.crossings.size());
  }
  for (const auto& [shape, tasks] : batches)
    job.setup.form.fit(tasks, static_cast<int>(shape.first), measurements, job.work.seed_states, job.setup.cuts);

  std::vector<Track*> fitting;
  for (Track& track : tracks) {
    if (fits_well(track, scene.settings, scene.cuts)) {
      fitting.push_back(&track);
    } else {
      track.fit = {};
    }
  }
  return fitting;
}

std::vector<Track> grow_and_judge(const EventWork& job, std::span<const Choice> chosen) {
  const EventColumns scene = job.scene();
  std::vector<Track> tracks;
  job.executor.collect(chosen.size(), 1024, tracks, [&](std::size_t first, std::size_t end, auto& found) {
    const std::size_t before = found.size();
    TrackFollower grower(scene);
    std::vector<HitOnTrack> room(usual_passages);
    for (std::size_t place = first; place < end; ++place) {
      const auto [next_kind, next_index] = chosen[std::min(place + 1, end - 1)];
      grower.prefetch_start_of(scene.chain(next_kind, next_index));
      const auto [kind, index] = chosen[place];
      GrownTrack track = grower.grow(kind, index, room);
      if (track.passages > std::ssize(room)) {
        room.resize(track.passages);
        track = grower.grow(kind, index, room);
      }
      if (track.is_worth_fitting()) found.push_back(track_of(track, track.crossings));
    }
    std::vector<Track*> fitting = fit_tracks(job, std::span(found).subspan(before));
    std::erase_if(fitting, [](const Track* track) { return !is_long_enough(track->hit_count, track->seed); });
    const Classifier& classifier = job.setup.models.track;
    BatchScorer(job, classifier).score<Track>(fitting);
    for (Track* track : fitting) track->passed = track->score >= classifier.loose.at(eta_of(track->fit.cot));
  });
  return tracks;
}

}  // namespace

/// In two waves: most of the chains that pT5s and pT3s leave over lie on the hits that those gain.
void build_tracks(const EventWork& job) {
  std::vector<Track>& tracks = job.work.objects.tracks;
  tracks.clear();
  if (job.setup.settings.cleaning != Cleaning::standard) return;
  Claims claims(job);
  for (const auto kinds : {std::span(chain_kinds).subspan(0, 2), std::span(chain_kinds).subspan(2, 3)}) {
    for (Track& track : grow_and_judge(job, chains_worth_growing(job, kinds, claims))) {
      if (track.passed) claims.add(track.seed, track.crossings);
      tracks.push_back(std::move(track));
    }
  }
}

}  // namespace driftline::lst
