#pragma once

// Which chains are followed, and which tracks stand. docs/lst-derivations.md#selection

#include "lst/rules/grading.hpp"
#include "lst/rules/hit.hpp"

namespace driftline::lst {

/// Chains are followed in two waves: most of those that pT5s and pT3s leave over lie on the hits that these gain.
inline constexpr int wave_count = 2;
DRIFTLINE_RULE int wave_of(ChainKind kind) {
  return kind == ChainKind::seeded_quintuplet || kind == ChainKind::seeded_triplet ? 0 : 1;
}

DRIFTLINE_RULE bool may_be_followed(ChainKind kind, const Grade& grade) {
  return !grade.duplicate && (grade.tight || (kind != ChainKind::triplet && kind != ChainKind::seed));
}

/// Chains are followed by side and azimuth. Neighbours meet the same modules, which are then still in the cache.
DRIFTLINE_RULE float place_in_wave(const Fit<float>& fit) {
  constexpr float whole_turn = 4;  // Derived: the span of the second term.
  return (fit.cot < 0 ? 0.0F : whole_turn) + (fit.sin_phi < 0 ? fit.cos_phi : 2 - fit.cos_phi);
}

DRIFTLINE_RULE bool is_long_enough(const TrackRow& track) {
  constexpr int fewest_hits_with_seed = 6;  // As in LST's pT3,
  constexpr int fewest_hits_alone = 8;      // and its T4.
  return track.hit_count >= (track.seed.exists() ? fewest_hits_with_seed : fewest_hits_alone);
}

/// A seed that gained too few hits stays a seed.
DRIFTLINE_RULE bool is_a_track(const TrackRow& track) {
  return track.built_as != ChainKind::seed || is_long_enough(track);
}

/// A track's, for fit_helix().
struct TrackMeasurements {
  const EventColumns& event;
  std::span<const HitOnTrack> hits;

  DRIFTLINE_RULE Measurement<float> operator[](int index) const { return measurement_of(event, hits[index]); }
};

/// All zero if its hits lie too close together.
DRIFTLINE_RULE Fit<float> fit_of(const EventColumns& event, const TrackRow& track, std::span<const HitOnTrack> hits) {
  const TrackMeasurements measurements{event, hits};
  const int middle = middle_of(measurements, track.module_count);
  return middle < 0 ? Fit<float>{} : fit_of(event, measurements, track.module_count, middle, track.seed);
}

/// A track keeps only a fit that is good.
DRIFTLINE_RULE void give_fit(const DetectorView& detector, TrackRow& track, const Fit<float>& fit) {
  if (fits_well(fit, degrees_of_freedom(track), detector)) track.fit = fit;
}

DRIFTLINE_RULE bool is_worth_scoring(const TrackRow& track) { return is_sound(track.fit) && is_long_enough(track); }

DRIFTLINE_RULE void give_score(const DetectorView& detector, TrackRow& track, float score) {
  track.score = score;
  track.passed = score >= detector.thresholds_of(NetworkRole::track).loose.at(eta_of(track.fit.cot));
}

}  // namespace driftline::lst
