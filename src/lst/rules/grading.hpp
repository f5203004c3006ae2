#pragma once

// Every chain and track is fitted, cut on its chi-square and curvature, and then scored: by a network's logit, or
// without one by minus its chi-square per degree of freedom. docs/lst-derivations.md#selection

#include <bit>

#include "lst/rules/event_columns.hpp"
#include "tracking/fit/fit_values.hpp"
#include "tracking/fit/helix_fit.hpp"

namespace driftline::lst {

/// A module gives two coordinates and, with both hits, a slope. A seed gives as many numbers as the helix takes.
DRIFTLINE_RULE int degrees_of_freedom(int hits, int modules, bool seeded) {
  constexpr int helix_parameters = 5;
  return hits + modules - (seeded ? 0 : helix_parameters);
}
DRIFTLINE_RULE int degrees_of_freedom(const ChainParts& chain) {
  return degrees_of_freedom(2 * chain.length, chain.length, chain.seed.exists());
}
DRIFTLINE_RULE int degrees_of_freedom(const TrackRow& track) {
  return degrees_of_freedom(track.hit_count, track.module_count, track.seed.exists());
}

/// A chain's, for fit_helix().
struct ChainMeasurements {
  const EventColumns& event;
  const ChainParts& chain;

  DRIFTLINE_RULE const Measurement<float>& operator[](int index) const {
    return event.measurements[chain.mini_doublets[index]];
  }
};

template <class Measurements>
DRIFTLINE_RULE Fit<float> fit_of(const EventColumns& event, const Measurements& measurements, int count, int middle,
                                 SeedId seed) {
  return fit_helix(measurements, count, measurements[middle].position,
                   seed.exists() ? &event.seed_states[seed] : nullptr, event.cuts.errors);
}

DRIFTLINE_RULE Fit<float> fit_of(const EventColumns& event, const ChainParts& chain) {
  return fit_of(event, ChainMeasurements{event, chain}, chain.length, chain.length / 2, chain.seed);
}

DRIFTLINE_RULE bool fits_well(const Fit<float>& fit, int degrees, const DetectorView& detector) {
  const float excess = magnitude(fit.curvature) - detector.cuts.max_curvature;
  return chi2_of(fit) < detector.settings.max_chi2 * to_float(degrees) &&
         (excess < 0 || agree(excess, fit.curvature_variance, detector.cuts.triplet_sigmas)) && is_sound(fit);
}

DRIFTLINE_RULE float plain_score(const Fit<float>& fit, int degrees) { return -chi2_of(fit) / to_float(degrees); }

DRIFTLINE_RULE NetworkRole classifier_of(ChainKind kind) {
  DRIFTLINE_EXPECT(kind != ChainKind::seed);
  if (kind == ChainKind::triplet) return NetworkRole::triplet;
  return kind == ChainKind::quintuplet ? NetworkRole::quintuplet : NetworkRole::seeded;
}

struct Judgement {
  bool passed;
  Grade grade;
};

/// Of a chain that fits well. A pT3 has too few hits to stand on a loose score.
DRIFTLINE_RULE Judgement judgement_of(const DetectorView& detector, ChainKind kind, const Fit<float>& fit,
                                      float score) {
  const Thresholds& least = detector.thresholds_of(classifier_of(kind));
  if (score < least.loosest) return {};
  const float eta = eta_of(fit.cot);
  const bool tight = score >= least.tight.at(eta);
  return {score >= least.loose.at(eta) && (tight || kind != ChainKind::seeded_triplet), {score, tight, false}};
}

/// Bits that rise as the number does.
DRIFTLINE_RULE std::uint32_t rising_bits(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value + 0.0F);
  return value < 0 ? ~bits : bits | 1U << 31;
}

/// Lower for a better one: tight ones first, and then by score. It takes 33 bits.
DRIFTLINE_RULE std::uint64_t priority_of(const Grade& grade) {
  return (grade.tight ? 0 : std::uint64_t{1} << 32) | ~rising_bits(grade.score);
}

}  // namespace driftline::lst
