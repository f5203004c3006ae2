#include <algorithm>
#include <map>
#include <ranges>

#include "lst/claims.hpp"
#include "lst/duplicates.hpp"
#include "lst/growth.hpp"
#include "lst/sieve.hpp"

namespace driftline::lst {
namespace {

constexpr int fewest_hits_with_seed = 6;
constexpr int fewest_hits_alone = 8;
/// In cm. A helix is first guessed from three sites, which must not lie closer.
constexpr float least_lever = 1;

using Choice = std::pair<ChainKind, std::int32_t>;

/// One chain for each particle, as far as shared hits tell: by kind, and within a kind the best first.
std::vector<Choice> chains_worth_growing(const Job& job, std::span<const ChainKind> kinds, Claims& claims) {
  const Objects& objects = job.work.objects;
  std::vector<Choice> chosen;
  for (const ChainKind kind : kinds) {
    const std::vector<Chain>& chains = objects.of_kind(kind);
    const bool needs_tight = kind == ChainKind::triplet || kind == ChainKind::seed;
    const auto crossings_of = [&](const Chain& chain) {
      return std::span(chain.mini_doublets).first(chain.length) |
             std::views::transform([&](std::int32_t index) { return objects.mini_doublets[index]; });
    };
    const auto is_out = [&](const Chain& chain) {
      return (needs_tight && !chain.tight) || claims.rule_out(chain.seed, crossings_of(chain));
    };
    for (const std::int32_t index : kind == ChainKind::seed ? job.work.best_seeds : best_first(chains, is_out)) {
      if (is_out(chains[index])) continue;
      claims.add(chains[index].seed, crossings_of(chains[index]));
      chosen.emplace_back(kind, index);
    }
  }
  // Neighbours meet the same modules, which are then still in the cache.
  std::vector<std::pair<float, Choice>> placed;
  for (const Choice& choice : chosen) {
    const Fit<float>& fit = objects.of_kind(choice.first)[choice.second].fit;
    placed.emplace_back((fit.cot < 0 ? 0.0F : 4.0F) + (fit.sin_phi < 0 ? fit.cos_phi : 2 - fit.cos_phi), choice);
  }
  std::ranges::sort(placed);
  std::ranges::copy(placed | std::views::values, chosen.begin());
  return chosen;
}

/// The site that is furthest from both ends, or -1 if none is far enough.
std::int32_t middle_of(std::span<const Site<float>> sites) {
  std::int32_t middle = -1;
  float lever = least_lever;
  for (std::int32_t index = 1; index + 1 < std::ssize(sites); ++index) {
    const Vector3<float>& position = sites[index].position;
    const float own =
        std::min(transverse(position - sites.front().position), transverse(position - sites.back().position));
    if (own > lever) std::tie(middle, lever) = std::pair(index, own);
  }
  return middle;
}

/// Fits tracks of one length together. Returns those that fit well.
std::vector<Track*> fit_tracks(const Job& job, std::span<Track> tracks) {
  std::vector<Site<float>> sites;
  for (const Track& track : tracks) {
    for (const Crossing& crossing : track.crossings) sites.push_back(site_of(job, crossing));
  }
  std::vector<std::int32_t> numbers(sites.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  std::map<std::pair<std::size_t, bool>, std::vector<FitTask>> batches;
  for (std::int32_t first = 0; Track& track : tracks) {
    const std::int32_t middle = middle_of(std::span(sites).subspan(first, track.crossings.size()));
    if (middle >= 0)
      batches[{track.crossings.size(), track.seed >= 0}].push_back(
          {&numbers[first], first + middle, track.seed, &track.fit});
    first += static_cast<std::int32_t>(track.crossings.size());
  }
  for (const auto& [shape, tasks] : batches)
    job.setup.form.fit(tasks, static_cast<int>(shape.first), sites, job.work.seed_states, job.setup.windows);

  std::vector<Track*> fitting;
  for (Track& track : tracks) {
    if (fits_well(track, job.setup)) {
      fitting.push_back(&track);
    } else {
      track.fit = {};
    }
  }
  return fitting;
}

bool is_long_enough(const Track& track) {
  return track.hit_count >= (track.seed < 0 ? fewest_hits_alone : fewest_hits_with_seed);
}

std::vector<Track> grow_and_judge(const Job& job, std::span<const Choice> chosen) {
  std::vector<Track> tracks;
  job.executor.collect(chosen.size(), 1024, tracks, [&](std::size_t first, std::size_t end, auto& found) {
    const std::size_t before = found.size();
    Grower grower(job);
    for (std::size_t place = first; place < end; ++place) {
      const auto [next_kind, next_index] = chosen[std::min(place + 1, end - 1)];
      grower.prefetch(job.work.objects.of_kind(next_kind)[next_index]);
      const auto [kind, index] = chosen[place];
      Track track = grower.grow(kind, index);
      if (kind != ChainKind::seed || is_long_enough(track)) found.push_back(std::move(track));
    }
    std::vector<Track*> fitting = fit_tracks(job, std::span(found).subspan(before));
    std::erase_if(fitting, [](const Track* track) { return !is_long_enough(*track); });
    const Classifier& classifier = job.setup.models.track;
    Judge(job, classifier).score<Track>(fitting);
    for (Track* track : fitting) track->passed = track->score >= classifier.loose.at(eta_of(track->fit.cot));
  });
  return tracks;
}

}  // namespace

/// In two waves: most of the chains that pT5s and pT3s leave over lie on the hits that those gain.
void build_tracks(const Job& job) {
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
