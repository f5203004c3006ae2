#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <tuple>

#include "driftline/error.hpp"
#include "lst/duplicates.hpp"
#include "lst/fit_values.hpp"

namespace driftline::lst {
namespace {

constexpr std::uint32_t initial_step = 4;
constexpr std::uint32_t high_pt_triplet_step = 22;

auto numbers_of(const Seed& seed) {
  return std::array{seed.last_momentum.x,
                    seed.last_momentum.y,
                    seed.last_momentum.z,
                    seed.last_position.x,
                    seed.last_position.y,
                    seed.last_position.z,
                    seed.momentum.x,
                    seed.momentum.y,
                    seed.momentum.z,
                    seed.dxy,
                    seed.dz,
                    seed.pt_error,
                    seed.eta_error};
}

void require_valid(const Seed& seed, std::size_t index) {
  const auto refuse = [&](std::string_view cause) { throw InputError(std::format("seed {} {}", index, cause)); };
  for (const float number : numbers_of(seed)) {
    if (!(magnitude(number) <= 1e12F))
      refuse(std::isnan(number) ? "has a parameter that is NaN" : std::format("has a parameter of {}", number));
  }
  if (seed.hit_count < 1 || seed.hit_count > 4) refuse(std::format("has {} hits", seed.hit_count));
}

bool is_used(const Seed& seed, float min_pt) {
  const float pt = transverse(seed.last_momentum);
  // A seed along the beam has no helix to speak of.
  const float least = std::max(1e-6F, 1e-4F * magnitude(seed.last_momentum.z) + 1e-4F * magnitude(seed.momentum.z));
  return pt > min_pt - 2 * seed.pt_error && pt > least && transverse(seed.momentum) > least;
}

SeedState<float> state_of(const Seed& seed, const Setup& setup) {
  const float pt = transverse(seed.last_momentum);
  const float cot = seed.last_momentum.z / pt;
  const float curvature = (seed.charge > 0 ? -1.0F : 1.0F) * setup.windows.pt_per_radius / pt;
  const float scale = squared(setup.settings.seed_error_scale);
  const float radius = std::max(transverse(seed.last_position), 1.0F);
  const float kink = kink_variance(curvature, setup.windows.layer_material * square_root(1 + cot * cot), setup.windows);
  // Whatever a seed states, its curvature is not trusted beyond a percent.
  const float floor = squared(0.01F * curvature) + squared(0.001F * setup.windows.max_curvature);
  return {.position = seed.last_position,
          .direction = {seed.last_momentum.x / pt, seed.last_momentum.y / pt, cot},
          .curvature = curvature,
          .lever = 0.3F * radius,
          .azimuth_variance = kink + setup.windows.alignment_variance / squared(radius),
          .cot_variance = scale * squared(seed.eta_error) * (1 + cot * cot) + 1e-8F,
          .curvature_variance = scale * squared(curvature * std::min(seed.pt_error / pt, 1e3F)) + floor};
}

/// Seeds state no errors at the beam line, so those are carried back from the last hit.
Fit<float> perigee_of(const Seed& seed, const SeedState<float>& state) {
  const float pt = transverse(seed.momentum);
  const float radius = transverse(seed.last_position);
  const float phi_variance = state.azimuth_variance + state.curvature_variance * squared(radius - state.lever);
  const float cot_variance = state.cot_variance + state.azimuth_variance * (1 + squared(state.direction.z));
  return {.curvature = state.curvature,
          .cos_phi = seed.momentum.x / pt,
          .sin_phi = seed.momentum.y / pt,
          .cot = seed.momentum.z / pt,
          .d0 = seed.dxy,
          .z0 = seed.dz,
          .curvature_variance = state.curvature_variance,
          .phi_variance = phi_variance,
          .cot_variance = cot_variance,
          .d0_variance = phi_variance * squared(radius / 2),
          .z0_variance = cot_variance * squared(radius / 2)};
}

/// Minus the squared distances by which the seed misses its last hit in z, and the beam line.
float score_of(const Seed& seed, const Fit<float>& fit) {
  const float radius = transverse(seed.last_position);
  const float z = fit.z0 + fit.cot * radius * arc_stretch(fit.curvature * radius / 2);
  return -(squared(std::min(magnitude(z - seed.last_position.z), 1e6F)) + squared(fit.d0));
}

/// A key is a number above a place in some list.
constexpr std::uint64_t key_of(std::uint32_t number, std::size_t place) { return std::uint64_t{number} << 32 | place; }
constexpr std::uint32_t number_in(std::uint64_t key) { return key >> 32; }
constexpr std::uint32_t place_in(std::uint64_t key) { return static_cast<std::uint32_t>(key); }

/// Lists the seeds that are used, in an order that follows from their numbers alone.
void choose_seeds(const Job& job) {
  const std::span<const Seed> seeds = job.event.seeds;
  std::vector<std::uint64_t>& keys = job.work.seed_keys;
  keys.clear();
  for (std::size_t index = 0; index < seeds.size(); ++index) {
    const Seed& seed = seeds[index];
    if (seed.iteration != initial_step && seed.iteration != high_pt_triplet_step) continue;
    require_valid(seed, index);
    if (is_used(seed, job.setup.settings.min_pt))
      keys.push_back(key_of(std::bit_cast<std::uint32_t>(seed.last_momentum.z), index));
  }
  hwy::VQSort(keys.data(), keys.size(), hwy::SortAscending{});
  for (auto first = keys.begin(); first != keys.end();) {
    const auto end =
        std::find_if(first + 1, keys.end(), [&](std::uint64_t key) { return number_in(key) != number_in(*first); });
    if (end - first > 1) {
      std::ranges::sort(first, end, {}, [&](std::uint64_t key) {
        return std::tuple(numbers_of(seeds[place_in(key)]), seeds[place_in(key)].hit_count, key);
      });
    }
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

void index_directions(const Job& job) {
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

void prepare_seeds(const Job& job) {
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
    const SeedState<float>& state = work.seed_states[index] = state_of(seed, job.setup);
    const Fit<float> fit = perigee_of(seed, state);
    work.objects.seeds[index] = {.constituents = {index, index},
                                 .seed = index,
                                 .fit = fit,
                                 .score = score_of(seed, fit),
                                 .tight = seed.hit_count == 4};
    ranks[index] = rank_of(work.objects.seeds[index], index);
    for (const SeedHit& hit : std::span(seed.hits).first(seed.hit_count)) {
      if (hit.index >= 0) work.seed_keys.push_back(key_of(2U * hit.index + (hit.is_outer ? 1 : 0), index));
    }
  }
  number_hits(work, work.seed_keys);
  work.best_seeds = indices_by_rank(std::move(ranks));
  flag_duplicate_seeds(job);
  index_directions(job);
}

}  // namespace driftline::lst
