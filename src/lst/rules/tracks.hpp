#pragma once

// Which chains are followed, and which tracks stand. docs/lst-derivations.md#selection

#include "lst/rules/grading.hpp"
#include "lst/rules/hit.hpp"
#include "lst/rules/pixel_hits.hpp"

namespace driftline::lst {

/// Chains are followed in two waves: most of those that pT5s and pT3s leave over lie on the hits that these gain.
inline constexpr int wave_count = 2;
DRIFTLINE_RULE int wave_of(ChainKind kind) {
  return kind == ChainKind::seeded_quintuplet || kind == ChainKind::seeded_triplet ? 0 : 1;
}

DRIFTLINE_RULE bool may_be_followed(const EventColumns& event, ChainKind kind, ChainId id) {
  constexpr float prompt_impact = 0.02F;  // Tuned, in cm: most three-hit seeds that miss by more are fakes.
  const Grade& grade = event.chains(kind).grades[id];
  if (grade.duplicate) return false;
  if (grade.tight || (kind != ChainKind::triplet && kind != ChainKind::seed)) return true;
  return kind == ChainKind::seed && magnitude(event.seeds().fits[id].d0) < prompt_impact;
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

DRIFTLINE_RULE bool is_worth_fitting(const TrackRow& track) { return track.is_refit || is_a_track(track); }

/// A track's, for fit_track(): its seed's hits if it has them, and then its own.
struct TrackMeasurements {
  const EventColumns& event;
  PixelHits pixels;
  std::span<const HitOnTrack> hits;

  [[nodiscard]] DRIFTLINE_RULE TrackShape shape() const {
    return {pixels.count + static_cast<int>(hits.size()), pixels.count};
  }
  [[nodiscard]] DRIFTLINE_RULE float pixel_cot() const {
    const Vector3<float> chord = pixels.positions[pixels.count - 1] - pixels.positions[0];
    return chord.z / transverse(chord);
  }

  [[nodiscard]] DRIFTLINE_RULE const RegionMaterial& first_layer() const {
    const PixelMaterial& material = event.pixel_material_at(pixel_cot());
    return is_in_pixel_barrel(pixels.positions[0], event.settings) ? material.first_in_barrel : material.first_on_disk;
  }

  DRIFTLINE_RULE Measurement<float> operator[](int index) const {
    return index < pixels.count ? pixel_measurement_at(pixels.positions[index], event.settings)
                                : measurement_of(event, hits[index - pixels.count]);
  }
  [[nodiscard]] DRIFTLINE_RULE Surroundings<float> surroundings(int index) const {
    if (index >= pixels.count) return event.module_surroundings[hits[index - pixels.count].module];
    const PixelMaterial& material = event.pixel_material_at(pixel_cot());
    const RegionMaterial& own = index + 1 == pixels.count ? material.last : material.inner;
    return {index == 0 ? first_layer().thickness : own.thickness, own.gap, event.field.at(pixels.positions[index])};
  }
  [[nodiscard]] DRIFTLINE_RULE float inner_gap() const {
    return pixels.count > 0 ? first_layer().gap : event.inner_gap;
  }
};

DRIFTLINE_RULE TrackMeasurements measurements_of(const EventColumns& event, const FollowedTrack& track) {
  return {event,
          track.seed.exists() ? pixel_hits_of(event, event.input_seeds[event.input_seed[track.seed]]) : PixelHits{},
          track.hits()};
}

/// A track keeps only a fit that is good.
DRIFTLINE_RULE void give_fit(const DetectorView& detector, TrackRow& track, const TrackFit<float>& fitted,
                             int pixel_hits) {
  const int degrees = degrees_of_freedom(track.hit_count, track.module_count, track.seed.exists(), pixel_hits);
  if (!(track.is_refit ? is_sound(fitted.fit) : fits_well(fitted.fit, degrees, detector))) return;
  track.fit = fitted.fit;
  track.details = fitted.details;
  track.pixel_hits = pixel_hits;
}

/// It gets no fit if its hits lie too close together.
DRIFTLINE_RULE void fit_one(const EventColumns& event, FollowedTrack& track) {
  if (!is_worth_fitting(track)) return;
  const TrackMeasurements own = measurements_of(event, track);
  const int middle = middle_of(own, own.shape().count);
  if (middle < 0) return;
  const SeedState<float>* seed = own.pixels.count > 0 ? nullptr : state_if_any(event, track.seed);
  give_fit(event, track, fit_track(own, own.shape(), own[middle], seed, event.beam_spot, event.model),
           own.pixels.count);
}

/// A chain as it was built, to be fitted as a track. Its hits go into `room`.
DRIFTLINE_RULE FollowedTrack refit_of(const EventColumns& event, ChainKind kind, ChainId id,
                                      std::span<HitOnTrack> room) {
  const ChainParts& chain = event.chains(kind).parts[id];
  const Fit<float>& fit = event.chains(kind).fits[id];
  FollowedTrack track{{.built_as = kind,
                       .chain = id,
                       .seed = chain.seed,
                       .module_count = chain.length,
                       .hit_count = 2 * chain.length,
                       .fit = fit,
                       .passed = true,
                       .is_refit = true,
                       .details = {independent_errors_of(fit, event.model.central_field)}},
                      room.data()};
  for (int index = 0; index < chain.length; ++index) room[index] = {event.mini_doublets[chain.mini_doublets[index]]};
  if (const SeedState<float>* seed = state_if_any(event, chain.seed))
    track.loose_end = {seed->position, seed->direction, seed->curvature};
  return track;
}

DRIFTLINE_RULE bool is_worth_scoring(const TrackRow& track) { return is_sound(track.fit) && is_long_enough(track); }

DRIFTLINE_RULE void give_score(const DetectorView& detector, NetworkRole role, TrackRow& track, float score) {
  track.score = score;
  track.passed = score >= detector.thresholds_of(role).loose.at(eta_of(track.fit.cot));
}

}  // namespace driftline::lst
