#include "driftline/truth/tracker/score.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <functional>
#include <limits>
#include <numbers>
#include <set>
#include <string_view>
#include <utility>

#include "truth/tracker/match.hpp"

namespace driftline::truth {
namespace {

constexpr double least_pt = 0.9;
constexpr double largest_eta = 4.5;
constexpr double central_eta = 2.4;
constexpr float largest_vertex_z = 30;
constexpr std::array<float, 7> radius_edges{0, prompt_radius, 5, 10, 20, 30, 60};

struct TypeRule {
  std::string_view name;
  std::size_t least_sensors;
  bool seeded;
};
constexpr std::array<TypeRule, 5> type_rules{
    {{"pT5", 10, true}, {"pT3", 6, true}, {"T5", 10, false}, {"T4", 8, false}, {"pLS", 0, true}}};

bool is_valid(const lst::Event& event, const ScoredCandidate& candidate) {
  const auto rule = std::ranges::find(std::span(type_rules), candidate.type, &TypeRule::name);
  if (rule == std::span(type_rules).end() || !std::isfinite(candidate.pt + candidate.eta + candidate.phi)) return false;
  if (candidate.particles) return true;
  std::set<std::uint32_t> sensors;
  for (const std::int32_t hit : candidate.hits) {
    if (hit < 0 || hit >= std::ssize(event.sensor)) return false;
    sensors.insert(event.sensor[hit]);
  }
  if (sensors.size() < rule->least_sensors) return false;
  if (!rule->seeded) return candidate.seed == -1;
  if (candidate.seed < 0 || candidate.seed >= std::ssize(event.seeds)) return false;
  const lst::Seed& seed = event.seeds[candidate.seed];
  if (seed.iteration != 4 && seed.iteration != 22) return false;
  return rule->least_sensors > 0 || (candidate.hits.empty() && seed.hit_count >= 4);
}

bool is_close(const ScoredCandidate& candidate, const Particle& particle) {
  const double pt = particle.pt;
  if (candidate.pt <= 0 || std::abs(candidate.eta - particle.eta) >= 0.3) return false;
  if (std::abs(std::remainder(candidate.phi - particle.phi, 2 * std::numbers::pi)) >= 0.5) return false;
  return std::abs(candidate.pt / pt - 1) < 0.3 || std::abs(1 / candidate.pt - 1 / pt) < 0.02;
}

/// The truth is single precision, so its cuts are too.
ParticleOutcome classify(const Particle& particle) {
  const bool in_acceptance = particle.charge != 0 && particle.bunch_crossing == 0 &&
                             std::abs(particle.eta) < largest_eta && std::abs(particle.vertex.z) < largest_vertex_z;
  return {.in_acceptance = in_acceptance,
          .wanted = in_acceptance && particle.pt > static_cast<float>(least_pt),
          .hard = particle.collision == 0,
          .central = std::abs(particle.eta) < static_cast<float>(central_eta),
          .pt = particle.pt,
          .eta = particle.eta,
          .radius = std::hypot(particle.vertex.x, particle.vertex.y)};
}

/// Also credits the particles that the candidate matches.
CandidateOutcome judge(const LabelledEvent& event, const ScoredCandidate& candidate,
                       std::span<ParticleOutcome> particles) {
  if (!is_valid(event.event, candidate))
    return {.type = candidate.type, .valid = false, .in_acceptance = true, .counted = true, .central = true};
  const lst::Seed* seed = candidate.seed >= 0 && !candidate.particles ? &event.event.seeds[candidate.seed] : nullptr;
  std::vector<lst::SeedHit> hits;
  collect_distinct_hits(candidate.hits, seed, hits);
  std::vector<Match> matches = matches_of(event.truth, candidate.hits, seed);
  if (candidate.particles) {
    for (const std::int32_t particle : *candidate.particles) matches.push_back({particle, 0});
  }
  std::erase_if(matches,
                [&](const Match& match) { return match.particle < 0 || match.particle >= std::ssize(particles); });
  for (const Match& match : matches) {
    ParticleOutcome& particle = particles[match.particle];
    ++particle.candidates;
    particle.hits = std::max(particle.hits, static_cast<int>(hits.size()));
    particle.true_hits = std::max(particle.true_hits, match.true_hits);
    particle.with_outer_hits |= candidate.type != "pLS";
    particle.close |= is_close(candidate, event.truth.particles[match.particle]);
  }
  const bool in_acceptance = std::abs(candidate.eta) < largest_eta;
  return {.type = candidate.type,
          .valid = true,
          .in_acceptance = in_acceptance,
          .counted = in_acceptance && candidate.pt > least_pt,
          .central = std::abs(candidate.eta) < central_eta,
          .matches = std::move(matches)};
}

template <class Outcome, class Select, class Measure>
LstScore::Figure sum(std::string name, const std::vector<Outcome>& outcomes, Select select, Measure measure) {
  LstScore::Figure figure{std::move(name), 0, 0};
  for (const Outcome& outcome : outcomes) {
    if (!std::invoke(select, outcome)) continue;
    figure.value += std::invoke(measure, outcome);
    ++figure.count;
  }
  return figure;
}

/// One event's share of every figure, with sums in place of means.
std::vector<LstScore::Figure> sums_of(const std::vector<ParticleOutcome>& particles,
                                      const std::vector<CandidateOutcome>& candidates) {
  const auto found = [](const auto& p) { return p.found(); };
  const auto prompt = [](const auto& p) { return p.wanted && p.prompt(); };
  const auto core = [&](const auto& p) { return prompt(p) && p.hard && p.central; };
  std::vector sums{
      sum(
          "efficiency", particles, [&](const auto& p) { return prompt(p) && p.hard; }, found),
      sum("efficiency_central", particles, core, found),
      sum("efficiency_central_with_outer_hits", particles, core, &ParticleOutcome::with_outer_hits),
      sum(
          "efficiency_central_pt_above_50", particles, [&](const auto& p) { return core(p) && p.pt > 50; }, found),
      sum(
          "efficiency_central_all_collisions", particles, [&](const auto& p) { return prompt(p) && p.central; }, found),
  };
  for (std::size_t bin = 1; bin < radius_edges.size(); ++bin) {
    const float low = radius_edges[bin - 1];
    const float high = radius_edges[bin];
    const auto in_bin = [&](const auto& p) {
      return p.wanted && p.hard && p.central && p.radius >= low && p.radius < high;
    };
    sums.push_back(sum(std::format("efficiency_radius_{}_{}", low, high), particles, in_bin, found));
  }

  const auto all = [](const auto&) { return true; };
  const auto fake = [](const auto& c) { return c.fake(); };
  const auto add_rates = [&](const std::string& name, auto flag) {
    sums.push_back(sum(name, candidates, &CandidateOutcome::counted, flag));
    sums.push_back(sum(name + "_central", candidates, [](const auto& c) { return c.counted && c.central; }, flag));
    sums.push_back(sum(name + "_no_cuts", candidates, all, flag));
  };
  add_rates("fake_rate", fake);
  add_rates("duplicate_rate", &CandidateOutcome::duplicate);
  for (const TypeRule& rule : type_rules) {
    const auto of_type = [&](const auto& c) { return c.counted && c.type == rule.name; };
    sums.push_back(sum(std::format("fake_rate_{}", rule.name), candidates, of_type, fake));
  }
  sums.push_back(sum("invalid_rate", candidates, all, [](const auto& c) { return !c.valid; }));

  const auto matched = [&](const auto& p) { return core(p) && found(p); };
  const auto with_known_hits = [&](const auto& p) { return matched(p) && p.hits > 0; };
  sums.push_back(sum("hits_per_matched_track", particles, with_known_hits, &ParticleOutcome::hits));
  sums.push_back(sum("true_hits_per_matched_track", particles, with_known_hits, &ParticleOutcome::true_hits));
  sums.push_back(sum("matched_with_close_kinematics", particles, matched, &ParticleOutcome::close));
  return sums;
}

}  // namespace

EventOutcomes judge_event(const LabelledEvent& event, std::span<const ScoredCandidate> candidates) {
  std::vector<ParticleOutcome> particles(event.truth.particles.size());
  std::ranges::transform(event.truth.particles, particles.begin(), classify);
  std::vector<CandidateOutcome> outcomes;
  outcomes.reserve(candidates.size());
  for (const ScoredCandidate& candidate : candidates) outcomes.push_back(judge(event, candidate, particles));
  for (CandidateOutcome& outcome : outcomes) {
    outcome.duplicate = std::ranges::any_of(
        outcome.matches, [&](const Match& match) { return particles[match.particle].candidates > 1; });
  }
  return {std::move(particles), std::move(outcomes)};
}

LstScore::LstScore() : sums_(sums_of({}, {})) { sums_.push_back({"candidates_per_event", 0, 0}); }

void LstScore::add(const LabelledEvent& event, std::span<const ScoredCandidate> candidates) {
  const EventOutcomes outcomes = judge_event(event, candidates);
  const std::vector<Figure> shares = sums_of(outcomes.particles, outcomes.candidates);
  for (std::size_t figure = 0; figure < shares.size(); ++figure) {
    sums_[figure].value += shares[figure].value;
    sums_[figure].count += shares[figure].count;
  }
  sums_.back().value += static_cast<double>(candidates.size());
  ++sums_.back().count;
}

std::vector<LstScore::Figure> LstScore::figures() const {
  std::vector<Figure> means = sums_;
  for (Figure& mean : means)
    mean.value =
        mean.count > 0 ? mean.value / static_cast<double>(mean.count) : std::numeric_limits<double>::quiet_NaN();
  return means;
}

}  // namespace driftline::truth
