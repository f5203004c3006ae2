#include <algorithm>
#include <utility>

#include "truth/tracker/match.hpp"

namespace driftline::truth {
namespace {

std::span<const std::int32_t> particles_behind(const LstTruth& truth, const lst::SeedHit& hit) {
  const HitParticles& hits = hit.is_outer ? truth.outer_hits : truth.pixel_hits;
  if (hit.index < 0 || std::cmp_greater_equal(hit.index, hits.size())) return {};
  return hits[hit.index];
}

}  // namespace

void collect_distinct_hits(std::span<const std::int32_t> outer_hits, const lst::Seed* seed,
                           std::vector<lst::SeedHit>& hits) {
  hits.clear();
  const auto add = [&](const lst::SeedHit& hit) {
    if (std::ranges::find(hits, hit) == hits.end()) hits.push_back(hit);
  };
  for (const std::int32_t index : outer_hits) add({index, true});
  if (!seed) return;
  for (int hit = 0; hit < std::min<std::ptrdiff_t>(seed->hit_count, std::ssize(seed->hits)); ++hit)
    add(seed->hits[hit]);
}

std::vector<Match> matches_of(const LstTruth& truth, std::span<const std::int32_t> outer_hits, const lst::Seed* seed) {
  // Reused, so that a call which finds no match allocates nothing.
  thread_local std::vector<lst::SeedHit> hits;
  collect_distinct_hits(outer_hits, seed, hits);
  const std::size_t needed = 3 * hits.size() / 4 + 1;

  std::vector<Match> matches;
  // A particle that first appears after these hits cannot have enough.
  for (std::size_t first = 0; first + needed <= hits.size(); ++first) {
    for (const std::int32_t particle : particles_behind(truth, hits[first])) {
      if (particle < 0 || std::ranges::count(matches, particle, &Match::particle) > 0) continue;
      const auto true_hits = std::ranges::count_if(std::span(hits).subspan(first), [&](const lst::SeedHit& hit) {
        return std::ranges::count(particles_behind(truth, hit), particle) > 0;
      });
      if (std::cmp_greater_equal(true_hits, needed)) matches.push_back({particle, static_cast<int>(true_hits)});
    }
  }
  std::ranges::sort(matches, {}, [](const Match& match) { return std::pair(-match.true_hits, match.particle); });
  return matches;
}

}  // namespace driftline::truth
