#include <algorithm>
#include <cmath>
#include <format>
#include <tuple>

#include "driftline/error.hpp"
#include "lst/duplicates.hpp"

namespace driftline::lst {
namespace {

constexpr std::uint32_t initial_step = 4;
constexpr std::uint32_t high_pt_triplet_step = 22;

float transverse(const Vector3<float>& vector) { return square_root(squared(vector.x) + squared(vector.y)); }

auto numbers_of(const Seed& seed) {
  return std::array{seed.last_momentum.x, seed.last_momentum.y, seed.last_momentum.z, seed.last_position.x, seed.last_position.y,
                    seed.last_position.z, seed.momentum.x, seed.momentum.y, seed.momentum.z, seed.dxy, seed.dz, seed.pt_error, seed.eta_error};
}

void require_valid(const Seed& seed, std::size_t index) {
  const auto refuse = [&](std::string_view cause) { throw InputError(std::format("seed {} {}", index, cause)); };
  for (const float number : numbers_of(seed)) {
    if (std::isnan(number)) refuse("has a parameter that is NaN");
    if (magnitude(number) > 1e15F) refuse(std::format("has a parameter of {}", number));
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
  return {.curvature = state.curvature, .cos_phi = seed.momentum.x / pt, .sin_phi = seed.momentum.y / pt, .cot = seed.momentum.z / pt,
          .d0 = seed.dxy, .z0 = seed.dz, .curvature_variance = state.curvature_variance, .phi_variance = phi_variance,
          .cot_variance = cot_variance, .d0_variance = phi_variance * squared(radius / 2), .z0_variance = cot_variance * squared(radius / 2)};
}

/// Minus the squared distances by which the seed misses its last hit in z, and the beam line.
float score_of(const Seed& seed, const Fit<float>& fit) {
  const float radius = transverse(seed.last_position);
  const float z = fit.z0 + fit.cot * radius * arc_stretch(fit.curvature * radius / 2);
  return -(squared(std::min(magnitude(z - seed.last_position.z), 1e6F)) + squared(fit.d0));
}

/// Numbers the seeds' hits from 0, so that they can index an array however large the input's numbers are.
void number_hits(const Job& job) {
  Workspace& work = job.work;
  IndexMap numbers(4 * work.seed_facts.size());
  std::int32_t count = 0;
  for (std::size_t index = 0; index < work.seed_facts.size(); ++index) {
    const Seed& seed = job.event.seeds[work.objects.input_seeds[index]];
    SeedFacts& facts = work.seed_facts[index];
    for (const SeedHit& hit : std::span(seed.hits).first(seed.hit_count)) {
      if (hit.index < 0) continue;
      const std::uint32_t key = 2U * hit.index + (hit.is_outer ? 1 : 0);
      if (numbers.find(key) < 0) numbers.add(key, count++);
      const std::int32_t number = numbers.find(key);
      if (std::ranges::count(std::span(facts.hits).first(facts.hit_count), number) == 0) facts.hits[facts.hit_count++] = number;
    }
  }
  work.seed_hit_count = count;
}

}  // namespace

void prepare_seeds(const Job& job) {
  Workspace& work = job.work;
  const std::span<const Seed> seeds = job.event.seeds;
  if (seeds.size() > max_seeds) throw InputError(std::format("{} seeds are over the limit of {}", seeds.size(), max_seeds));
  std::vector<std::pair<float, std::int32_t>> used;
  for (std::int32_t index = 0; index < std::ssize(seeds); ++index) {
    const Seed& seed = seeds[index];
    if (seed.iteration != initial_step && seed.iteration != high_pt_triplet_step) continue;
    require_valid(seed, index);
    if (is_used(seed, job.setup.settings.min_pt)) used.emplace_back(seed.last_position.z, index);
  }
  std::ranges::sort(used, [&](const auto& a, const auto& b) {
    if (a.first != b.first) return a.first < b.first;
    const auto rest = [&](std::int32_t index) { return std::tuple(numbers_of(seeds[index]), seeds[index].hit_count, index); };
    return rest(a.second) < rest(b.second);
  });

  work.objects.input_seeds.clear();
  work.objects.seeds.clear();
  work.seed_states.clear();
  work.seed_facts.clear();
  for (const auto& [z, input] : used) {
    const auto index = static_cast<std::int32_t>(work.objects.seeds.size());
    const Seed& seed = seeds[input];
    const SeedState<float>& state = work.seed_states.emplace_back(state_of(seed, job.setup));
    const Fit<float> fit = perigee_of(seed, state);
    work.objects.input_seeds.push_back(input);
    work.objects.seeds.push_back({.constituents = {index, index}, .seed = index, .fit = fit, .score = score_of(seed, fit), .tight = seed.hit_count == 4});
    work.seed_facts.push_back({{eta_of(state.direction.z), angle_of(state.direction.x, state.direction.y)}});
  }
  number_hits(job);
  if (job.setup.settings.clean_seeds) flag_duplicate_seeds(job);
}

}  // namespace driftline::lst
