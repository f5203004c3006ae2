#include "truth/silicon/match.hpp"

#include <algorithm>

namespace driftline::truth {

Ownership::Ownership(const SiliconTruth& truth) : truth_(truth) {
  for (const std::uint64_t particle : truth.particle_id) ++hit_counts_[particle];
}

std::size_t Ownership::hits_of(std::uint64_t particle) const {
  const auto found = hit_counts_.find(particle);
  return found == hit_counts_.end() ? 0 : found->second;
}

Majority Ownership::majority_of(std::span<const std::uint32_t> hits) const {
  if (hits.empty()) return {};
  // A value that fills more than half of a list is its median.
  std::vector<std::uint64_t> particles(hits.size());
  std::ranges::transform(hits, particles.begin(), [&](std::uint32_t hit) { return truth_.particle_id[hit]; });
  const auto median = particles.begin() + std::ssize(particles) / 2;
  std::ranges::nth_element(particles, median);
  const std::size_t shared = std::ranges::count(particles, *median);
  if (*median == 0 || 2 * shared <= hits.size()) return {};

  const std::size_t own = hits_of(*median);
  Majority majority{.particle = *median, .matched = 2 * shared > own, .perfect = shared == own && own == hits.size()};
  for (const std::uint32_t hit : hits) {
    if (truth_.particle_id[hit] == *median && !truth_.weight.empty()) majority.weight += truth_.weight[hit];
  }
  return majority;
}

double Ownership::matched_weight(std::span<const ScoredTrack> tracks) const {
  std::vector<bool> is_taken(truth_.particle_id.size());
  double weight = 0;
  for (const ScoredTrack& track : tracks) {
    std::vector<std::uint32_t> own = track.hits;
    std::erase_if(own, [&](std::uint32_t hit) { return is_taken[hit]; });
    for (const std::uint32_t hit : own) is_taken[hit] = true;
    if (const Majority majority = majority_of(own); majority.matched) weight += majority.weight;
  }
  return weight;
}

}  // namespace driftline::truth
