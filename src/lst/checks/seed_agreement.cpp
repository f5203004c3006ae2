#include "lst/checks/seed_agreement.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "lst/rules/pixel_hits.hpp"

namespace driftline::lst {
namespace {

bool is_long_and_prompt(const CandidateRow& candidate) {
  constexpr float largest_impact = 0.3F;  // Margin, in cm: a few errors of a track without a seed.
  return candidate.hit_count >= 2 * max_chain_length && magnitude(candidate.fit.d0) < largest_impact;
}

/// Whatever their curvatures.
bool point_the_same_way(const Fit<float>& track, const Seed& seed) {
  constexpr float angle = 0.02F;  // Margins: a few errors of a track without a seed,
  constexpr float length = 1;     // and in cm.
  if (magnitude(seed.dz - track.z0) > length) return false;
  const Vector3<float>& momentum = seed.momentum;
  const float forwards = momentum.x * track.cos_phi + momentum.y * track.sin_phi;
  return magnitude(momentum.y * track.cos_phi - momentum.x * track.sin_phi) < angle * forwards &&
         magnitude(momentum.z - track.cot * forwards) < angle * (1 + magnitude(track.cot)) * forwards;
}

std::optional<Seed> seed_along(const CandidateRow& own, std::span<const CandidateRow> candidates,
                               const InputSeeds& seeds) {
  if (own.seed.exists()) return seeds[own.seed];
  Seed spare;
  for (const CandidateRow& other : candidates) {
    if (other.seed.exists() && point_the_same_way(own.fit, *seeds.read(other.seed, spare))) return seeds[other.seed];
  }
  return std::nullopt;
}

/// In mT, to three digits, so that any number of events has only so many values.
int implied_field(const CandidateRow& track, const Seed& seed, const DetectorView& detector) {
  // In a wrong field a seed and its outer hits may pass for the two parts of a kink.
  const float curvature = track.kink_radius > 0 ? track.curvature_after_kink : track.fit.curvature;
  constexpr double largest = 1e9;
  const double ratio =
      transverse(seed.last_momentum) * -curvature * (seed.charge > 0 ? 1.0 : -1.0) / detector.pt_per_radius;
  const double field = std::clamp(1000 * ratio * std::abs(detector.settings.field), -largest, largest);
  int step = 1;
  while (std::abs(field) > 1000.0 * step) step *= 10;
  return static_cast<int>(std::lround(field / step)) * step;
}

}  // namespace

void check_seeds_against(const EventColumns& event, DetectorChecks& checks) {
  const std::span<const CandidateRow> candidates = event.candidates.all();
  constexpr std::size_t largest_sample = 32;  // Bounds the cost.
  constexpr float worst_relative_error = 0.1F;
  checks.prompt_tracks = std::ranges::count_if(candidates, is_long_and_prompt);
  const std::size_t stride = checks.prompt_tracks / largest_sample + 1;
  for (std::size_t place = 0; const CandidateRow& candidate : candidates) {
    if (!is_long_and_prompt(candidate)) continue;
    checks.prompt_tracks_with_seed += candidate.seed.exists() && candidate.kink_radius == 0 ? 1 : 0;
    if (place++ % stride != 0) continue;
    const std::optional<Seed> seed = seed_along(candidate, candidates, event.input_seeds);
    if (seed && seed->pt_error < worst_relative_error * transverse(seed->last_momentum))
      ++checks.implied_fields[implied_field(candidate, *seed, event)];
    if (!seed || named_pixel_hits(event, *seed).count == 0) continue;
    ++checks.sampled_seeds;
    checks.seeds_off_their_hits += pixel_hits_of(event, *seed).count == 0 ? 1 : 0;
  }
}

}  // namespace driftline::lst
