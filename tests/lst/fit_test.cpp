// The fit is told the toy's true field and hit errors, and so its pulls must be those of a unit Gaussian.
#include <format>
#include <numbers>

#include "driftline/lst/material_estimator.hpp"
#include "lst/fixtures.hpp"

namespace driftline::lst {
namespace {

constexpr Settings toy_detector{.layer_material = 0.032F,
                                .gap_material = 0,
                                .alignment = 0.001F,
                                .resolution_scale = 1,
                                .pixel_across_error = 0.0012F,
                                .pixel_along_error = 0.0012F};

/// The beam pipe is spread over the way to the first pixel layer, and the support tube goes with the last.
Material toy_material() {
  return Material({{first_pixel_disk, 0, 10, 0.02F, 0.0023F / 3},
                   {first_pixel_barrel, 0, 10, 0.02F, 0.0023F / 3},
                   {inner_pixel_layers, 0, 10, 0.02F, 0},
                   {last_pixel_layer, 0, 10, 0.035F, 0}});
}

const std::vector<truth::LabelledEvent>& muons() {
  static const auto events =
      simulated({.seed = 11, .events = 500, .misalignment = toy_detector.alignment}, steep_solenoid());
  return events;
}

struct Found {
  Candidate candidate;
  truth::Particle particle;
};

std::vector<Found> muons_found_by(const TrackFinder& finder) {
  std::vector<Found> all;
  for (const truth::LabelledEvent& event : muons()) {
    for (const Candidate& found : finder.find(event.event.view()).candidates) {
      const auto matches = truth::matches_of(event.truth, hits_in(found.modules), nullptr);
      if (!matches.empty() && found.type == CandidateType::seeded_quintuplet)
        all.push_back({found, event.truth.particles[matches[0].particle]});
    }
  }
  return all;
}

/// In the order of covariance_parameters.
std::array<double, 5> errors_of(const Found& own) {
  const auto& [found, truth] = own;
  return {found.charge_over_p - static_cast<float>(truth.charge) / (truth.pt * std::cosh(truth.eta)),
          found.eta - truth.eta, std::remainder(found.phi - truth.phi, 2 * std::numbers::pi),
          found.d0 - truth.vertex.y * std::cos(truth.phi) + truth.vertex.x * std::sin(truth.phi),
          found.z0 - truth.vertex.z +
              (truth.vertex.x * std::cos(truth.phi) + truth.vertex.y * std::sin(truth.phi)) * std::sinh(truth.eta)};
}

/// By their central 68%. With 500 or more, the centre is known to 0.05 and the width to 0.04.
void expect_unit_gaussian(std::vector<double> pulls, std::string_view name) {
  ASSERT_GT(pulls.size(), 500);
  std::ranges::sort(pulls);
  const double low = pulls[pulls.size() * 16 / 100];
  const double high = pulls[pulls.size() * 84 / 100];
  EXPECT_NEAR((high + low) / 2, 0, 0.2) << name;
  EXPECT_NEAR((high - low) / 2, 1, 0.2) << name;
}

template <class Chosen>
void expect_true_errors(const std::vector<Found>& all, bool with_correlations, Chosen chosen) {
  std::map<std::string, std::vector<double>> pulls;
  for (const Found& own : all) {
    if (!chosen(own.particle)) continue;
    const Candidate& found = own.candidate;
    const auto errors = errors_of(own);
    const auto c = [&](int i, int j) { return found.covariance[i * (i + 1) / 2 + j]; };
    pulls["pt"].push_back((found.pt - own.particle.pt) / found.pt_error);
    for (int i = 0; i < 5; ++i) {
      pulls[std::string(covariance_parameters[i])].push_back(errors[i] / std::sqrt(c(i, i)));
      // What is left of one error once another is known tests their covariance.
      for (int j = 0; with_correlations && j < i; ++j) {
        pulls[std::format("{} given {}", covariance_parameters[i], covariance_parameters[j])].push_back(
            (errors[i] - errors[j] * c(i, j) / c(j, j)) / std::sqrt(c(i, i) - c(i, j) * c(i, j) / c(j, j)));
      }
    }
  }
  for (const auto& [name, values] : pulls) expect_unit_gaussian(values, name);
}

auto with_eta(float low, float high) {
  return [=](const truth::Particle& particle) {
    return particle.pt > 0.9F && std::abs(particle.eta) > low && std::abs(particle.eta) < high;
  };
}

// Further forward a track crosses more pixel layers than its seed has, so that no table is true of every one.
TEST(TrackFit, TheErrorsAndCorrelationsMatchTheScatterInKnownMaterial) {
  const auto all =
      muons_found_by(TrackFinder(builtin(), toy_detector, Networks::shipped(), {}, {steep_solenoid(), toy_material()}));
  for (const auto& [low, high] : {std::pair(0.9F, 2.5F), {2.5F, 10}, {10, 50}}) {
    SCOPED_TRACE(std::format("pt from {}", low));
    expect_true_errors(all, true, [&](const truth::Particle& particle) {
      return with_eta(0, 1.6F)(particle) && particle.pt > low && particle.pt < high;
    });
  }
  for (const float low : {0.0F, 0.8F}) {
    SCOPED_TRACE(std::format("eta from {}", low));
    expect_true_errors(all, true, with_eta(low, low + 0.8F));
  }
}

TEST(TrackFit, NoSearchCutReachesAnError) {
  const TrackFinder other(builtin(), {.min_pt = 3, .max_impact = 1, .growth_sigmas = 6, .energy_loss = 0});
  for (const bool with_hits : {false, true}) {
    const IdealTrack track{.pt = 100};
    Event event = track.event(!with_hits);
    if (with_hits) track.add_seed_with_hits(event);
    const Candidate candidate = only_candidate(event);
    EXPECT_EQ(candidate.covariance, only_candidate(event, other).covariance);
    EXPECT_EQ(candidate.pt_error, only_candidate(event, other).pt_error);
  }
}

/// From a guess that is twice too thick, and other muons than those that are scored.
Material estimated_material() {
  Settings guess = toy_detector;
  guess.layer_material *= 2;
  const TrackFinder finder(builtin(), guess, Networks::shipped(), {}, {steep_solenoid(), Material()});
  MaterialEstimator estimator(finder);
  for (const truth::LabelledEvent& event :
       simulated({.seed = 12, .events = 500, .misalignment = toy_detector.alignment}, steep_solenoid())) {
    for (const Candidate& found : finder.find(event.event.view()).candidates) {
      for (const truth::Match& match : truth::matches_of(event.truth, hits_in(found.modules), nullptr)) {
        const truth::Particle& particle = event.truth.particles[match.particle];
        estimator.add(event.event.view(), found, particle.vertex, momentum_of(particle));
      }
    }
  }
  return estimator.estimate();
}

TEST(TrackFit, TheErrorsMatchTheScatterAtEveryAngleInEstimatedMaterial) {
  const Material material = estimated_material();
  double sum = 0;
  int count = 0;
  for (const MaterialRegion& region : material.regions()) {
    // The middle of the barrel, where most tracks show it.
    if (region.layer < 1 || region.layer > 4 || region.abs_eta_high > 1.01F) continue;
    sum += region.module;
    ++count;
  }
  EXPECT_NEAR(sum / count, toy_detector.layer_material, 0.25 * toy_detector.layer_material);

  const auto all =
      muons_found_by(TrackFinder(builtin(), toy_detector, Networks::shipped(), {}, {steep_solenoid(), material}));
  for (const auto& [low, high] : {std::pair(0.0F, 0.8F), {0.8F, 1.6F}, {1.6F, 2}, {2, 2.4F}}) {
    SCOPED_TRACE(std::format("eta from {}", low));
    expect_true_errors(all, false, with_eta(low, high));
  }
}

}  // namespace
}  // namespace driftline::lst
