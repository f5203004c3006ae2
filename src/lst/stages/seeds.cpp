#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <format>

#include "driftline/error.hpp"
#include "lst/rules/seed.hpp"
#include "lst/stages/duplicates.hpp"

namespace driftline::lst {
namespace {

void require_valid(const Seed& seed, std::size_t index) {
  const auto refuse = [&](std::string_view cause) { throw InputError(std::format("seed {} {}", index, cause)); };
  for (const float number : numbers_of(seed)) {
    if (!is_sound(number))
      refuse(std::isnan(number) ? "has a parameter that is NaN" : std::format("has a parameter of {}", number));
  }
  if (!has_sound_hit_count(seed)) refuse(std::format("has {} hits", seed.hit_count));
}

/// A key is a number above a place in some list.
constexpr std::uint64_t key_of(std::uint32_t number, std::size_t place) { return std::uint64_t{number} << 32 | place; }
constexpr std::uint32_t number_in(std::uint64_t key) { return key >> 32; }
constexpr std::uint32_t place_in(std::uint64_t key) { return static_cast<std::uint32_t>(key); }

/// Lists the seeds that are used, in an order that follows from their numbers alone.
void choose_seeds(const EventWork& job) {
  const std::span<const Seed> seeds = job.event.seeds;
  std::vector<std::uint64_t>& keys = job.work.seed_keys;
  keys.clear();
  for (std::size_t index = 0; index < seeds.size(); ++index) {
    const Seed& seed = seeds[index];
    if (!is_of_a_used_iteration(seed)) continue;
    require_valid(seed, index);
    if (is_used(seed, job.setup.settings.min_pt)) keys.push_back(key_of(first_key_of(seed), index));
  }
  hwy::VQSort(keys.data(), keys.size(), hwy::SortAscending{});
  for (auto first = keys.begin(); first != keys.end();) {
    const auto end =
        std::find_if(first + 1, keys.end(), [&](std::uint64_t key) { return number_in(key) != number_in(*first); });
    std::sort(first, end,
              [&](std::uint64_t a, std::uint64_t b) { return seed_precedes(seeds, place_in(a), place_in(b)); });
    first = end;
  }
  job.work.objects.input_seeds.resize(keys.size());
  std::ranges::transform(keys, job.work.objects.input_seeds.begin(), place_in);
}

/// Numbers the hits from 0, so that they can index an array however large the input's numbers are. `keys` holds the
/// input's numbers, and the places of their seeds.
void number_hits(Workspace& work, std::vector<std::uint64_t>& keys) {
  hwy::VQSort(keys.data(), keys.size(), hwy::SortAscending{});
  work.seed_hits.assign(work.objects.seeds.size(), {});
  std::int32_t number = 0;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if (index > 0 && keys[index] == keys[index - 1]) continue;
    number += index > 0 && number_in(keys[index]) != number_in(keys[index - 1]) ? 1 : 0;
    SeedHits& own = work.seed_hits[place_in(keys[index])];
    own.numbers[own.count++] = number;
  }
  work.seed_hit_count = number + 1;
}

void index_directions(const EventWork& job) {
  Workspace& work = job.work;
  std::vector<DirectionIndex::Point> points;
  points.reserve(work.best_seeds.size());
  work.largest_seed_impact = 0;
  for (const Chain& seed : work.objects.seeds) {
    if (seed.duplicate) continue;
    points.push_back({direction_of(seed.fit), seed.seed});
    work.largest_seed_impact = std::max(work.largest_seed_impact, magnitude(seed.fit.d0));
  }
  work.seed_directions = DirectionIndex(points, job.setup.form.exhaustive);
}

}  // namespace

void prepare_seeds(const EventWork& job) {
  Workspace& work = job.work;
  const std::span<const Seed> seeds = job.event.seeds;
  if (seeds.size() > max_seeds)
    throw InputError(std::format("{} seeds are over the limit of {}", seeds.size(), max_seeds));
  choose_seeds(job);
  const std::vector<std::int32_t>& inputs = work.objects.input_seeds;
  work.objects.seeds.resize(inputs.size());
  work.seed_states.resize(inputs.size());
  work.seed_keys.clear();
  std::vector<std::uint64_t> ranks(inputs.size());
  for (std::int32_t index = 0; index < std::ssize(inputs); ++index) {
    const Seed& upcoming = seeds[inputs[std::min<std::size_t>(index + 10, inputs.size() - 1)]];
    __builtin_prefetch(&upcoming);
    __builtin_prefetch(&upcoming.last_momentum);
    __builtin_prefetch(&upcoming.hits.back());
    const Seed& seed = seeds[inputs[index]];
    work.seed_states[index] = state_of(seed, job.setup.settings, job.setup.cuts);
    work.objects.seeds[index] = chain_of(seed, work.seed_states[index], index);
    ranks[index] = rank_of(work.objects.seeds[index], index);
    for (const SeedHit& hit : std::span(seed.hits).first(seed.hit_count)) {
      if (hit.index >= 0) work.seed_keys.push_back(key_of(name_of(hit), index));
    }
  }
  number_hits(work, work.seed_keys);
  work.best_seeds = indices_by_rank(std::move(ranks));
  flag_duplicate_seeds(job);
  index_directions(job);
}

}  // namespace driftline::lst
