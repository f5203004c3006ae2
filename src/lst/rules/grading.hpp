#pragma once

// Every chain and track is fitted, cut on its chi-square and curvature, and then scored: by a network's logit, or
// without one by minus its chi-square per degree of freedom. docs/lst-derivations.md#selection

#include <bit>

#include "lst/rules/event_columns.hpp"
#include "tracking/fit/fit_values.hpp"
#include "tracking/fit/track_fit.hpp"

namespace driftline::lst {

/// A module gives two coordinates and, with both hits, a slope. A seed without its hits gives as many numbers as the
/// helix takes.
DRIFTLINE_RULE int degrees_of_freedom(int hits, int modules, bool seeded, int pixel_hits) {
  return hits + modules + 2 * pixel_hits - (seeded && pixel_hits == 0 ? 0 : perigee_parameters);
}
DRIFTLINE_RULE int degrees_of_freedom(const ChainParts& chain) {
  return degrees_of_freedom(2 * chain.length, chain.length, chain.seed.exists(), 0);
}
DRIFTLINE_RULE int degrees_of_freedom(const TrackRow& track) {
  return degrees_of_freedom(track.hit_count, track.module_count, track.seed.exists(), track.pixel_hits);
}

/// A chain's, for fit_track().
struct ChainMeasurements {
  const EventColumns& event;
  const ChainParts& chain;

  DRIFTLINE_RULE const Measurement<float>& operator[](int index) const {
    return event.measurements[chain.mini_doublets[index]];
  }
  [[nodiscard]] DRIFTLINE_RULE const Surroundings<float>& surroundings(int index) const {
    return event.surroundings_of(chain.mini_doublets[index]);
  }
  [[nodiscard]] DRIFTLINE_RULE float inner_gap() const { return event.inner_gap; }
};

DRIFTLINE_RULE const SeedState<float>* state_if_any(const EventColumns& event, SeedId seed) {
  return seed.exists() ? &event.seed_states[seed] : nullptr;
}

/// Chains are many, and so take their seeds as these state themselves.
DRIFTLINE_RULE Fit<float> fit_of(const EventColumns& event, const ChainParts& chain) {
  const ChainMeasurements measurements{event, chain};
  return fit_track(measurements, {chain.length, 0}, measurements[chain.length / 2], state_if_any(event, chain.seed),
                   event.beam_spot, event.model)
      .fit;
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
  const float excess = magnitude(fit.d0) - detector.settings.max_triplet_impact;
  if (kind == ChainKind::triplet && excess > 0 && !agree(excess, fit.d0_variance, detector.cuts.triplet_sigmas))
    return {};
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
