#include <algorithm>
#include <format>
#include <utility>

#include "driftline/error.hpp"
#include "truth/tracker/match.hpp"

namespace driftline::truth {
namespace {

std::span<const std::int32_t> particles_behind(const LstTruth& truth, const lst::SeedHit& hit) {
  const HitParticles& hits = hit.is_outer ? truth.outer_hits : truth.pixel_hits;
  if (hit.index < 0 || std::cmp_greater_equal(hit.index, hits.size())) return {};
  return hits[hit.index];
}

std::vector<Share> shares_in(const LabelledEvent& labelled, const ScoredCandidate& candidate) {
  if (candidate.particles) {
    std::vector<Share> stated;
    for (const std::int32_t particle : *candidate.particles) stated.push_back({particle, 1});
    return stated;
  }
  const lst::Event& event = labelled.event;
  if (candidate.seed < -1 || candidate.seed >= std::ssize(event.seeds))
    throw InputError(std::format("a candidate has seed {}, but there are {}", candidate.seed, event.seeds.size()));
  for (const std::int32_t hit : candidate.hits) {
    if (hit < 0 || hit >= std::ssize(event.sensor))
      throw InputError(std::format("a candidate has hit {}, but there are {}", hit, event.sensor.size()));
  }
  return shares_of(labelled.truth, candidate.hits, candidate.seed < 0 ? nullptr : &event.seeds[candidate.seed]);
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

std::vector<Share> shares_of(const LstTruth& truth, std::span<const std::int32_t> outer_hits, const lst::Seed* seed) {
  std::vector<Share> shares;
  std::vector<lst::SeedHit> hits;
  for (const Match& match : matches_of(truth, outer_hits, seed)) {
    if (hits.empty()) collect_distinct_hits(outer_hits, seed, hits);
    shares.push_back({match.particle, static_cast<float>(match.true_hits) / static_cast<float>(hits.size())});
  }
  return shares;
}

std::vector<Association> associate(const LabelledEvent& event, std::span<const ScoredCandidate> candidates) {
  std::vector<Association> associations;
  std::vector<int> finders(event.truth.particles.size());
  for (const ScoredCandidate& candidate : candidates) {
    for (const Share& share : associations.emplace_back(shares_in(event, candidate)).particles)
      ++finders.at(share.particle);
  }
  for (Association& own : associations)
    own.duplicate = std::ranges::any_of(own.particles, [&](const Share& share) { return finders[share.particle] > 1; });
  return associations;
}

}  // namespace driftline::truth
