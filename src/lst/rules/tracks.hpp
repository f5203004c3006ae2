#pragma once

// Which chains are followed, and which tracks stand. docs/lst-derivations.md#selection

#include "lst/rules/claims.hpp"
#include "lst/rules/hit.hpp"
#include "lst/rules/pixel_hits.hpp"

namespace driftline::lst {

/// Seeds are followed first if the settings say so, and the rest in two waves: most of the chains that pT5s and pT3s
/// leave over lie on the hits that these gain.
enum class Wave : std::uint8_t { seeds, seeded_chains, rest };

DRIFTLINE_RULE Wave wave_of(ChainKind kind, const Settings& settings) {
  if (kind == ChainKind::seed && settings.seeds_first) return Wave::seeds;
  return kind == ChainKind::seeded_quintuplet || kind == ChainKind::seeded_triplet ? Wave::seeded_chains : Wave::rest;
}

/// Whether a seed's track is so good that no chain need be built on its hits.
DRIFTLINE_RULE bool is_beyond_doubt(const EventColumns& event, const TrackRow& track) {
  constexpr int fewest_hits = 8;     // All are tuned.
  constexpr int most_holes = 1;      // Before its last hit.
  constexpr float score_margin = 1;  // Over the working point.
  constexpr float least_score = -2;  // Without a network, that is minus the chi-square per degree of freedom.
  constexpr float stiff_pt = 50;     // In GeV: such a track lies in a jet's core, and may have a neighbour's hits.
  constexpr float stiff_margin = 4;
  const bool is_stiff = magnitude(track.fit.curvature) * stiff_pt < event.pt_per_radius;
  const float working_point = event.thresholds_of(NetworkRole::track).loose.at(eta_of(track.fit.cot));
  return track.passed && track.hit_count >= fewest_hits && track.holes[0] + track.holes[1] <= most_holes &&
         track.score >= maximum(working_point + (is_stiff ? stiff_margin : score_margin), least_score);
}

DRIFTLINE_RULE bool may_be_followed(const EventColumns& event, ChainKind kind, ChainId id) {
  constexpr float prompt_impact = 0.02F;  // Tuned, in cm: most three-hit seeds that miss by more are fakes.
  const Grade& grade = event.chains(kind).grades[id];
  if (grade.duplicate || (kind == ChainKind::seed && passes_inside(event, as_seed(id)))) return false;
  if (grade.tight || (kind != ChainKind::triplet && kind != ChainKind::seed)) return true;
  return kind == ChainKind::seed && magnitude(event.seeds().fits[id].d0) < prompt_impact;
}

DRIFTLINE_RULE float place_in_wave(const Fit<float>& fit) {
  return place_by_direction(fit.cos_phi, fit.sin_phi, fit.cot);
}

DRIFTLINE_RULE bool is_long_enough(int hit_count, SeedId seed) {
  constexpr int fewest_hits_with_seed = 6;  // As in LST's pT3,
  constexpr int fewest_hits_alone = 8;      // and its T4.
  return hit_count >= (seed.exists() ? fewest_hits_with_seed : fewest_hits_alone);
}

/// A seed that gained too few hits stays a seed.
DRIFTLINE_RULE bool is_a_track(const Contender& chain, const FollowedChain& followed) {
  return chain.built_as != ChainKind::seed || is_long_enough(followed.hit_count, chain.seed);
}

/// It is not yet fitted.
DRIFTLINE_RULE FollowedTrack track_of(const Contender& chain, const FollowedChain& followed) {
  return {{.built_as = chain.built_as,
           .chain = chain.chain,
           .seed = chain.seed,
           .module_count = followed.module_count,
           .hit_count = followed.hit_count,
           .holes = followed.holes,
           .evidence = followed.evidence,
           .loose_end = followed.loose_end},
          followed.room};
}

/// A track's, for fit_track(): its seed's hits if it has them, and then its own.
struct TrackMeasurements {
  const EventColumns& event;
  PixelHits pixels;
  const PixelMaterial<float>* material;  ///< If there are any.
  std::span<const HitOnTrack> hits;

  [[nodiscard]] DRIFTLINE_RULE TrackShape shape() const {
    return {pixels.count + static_cast<int>(hits.size()), pixels.count};
  }
  [[nodiscard]] DRIFTLINE_RULE const RegionMaterial& first_layer() const {
    return is_in_pixel_barrel(pixels.positions[0], event.settings) ? material->first_in_barrel
                                                                   : material->first_on_disk;
  }

  DRIFTLINE_RULE Measurement<float> operator[](int index) const {
    return index < pixels.count ? pixel_measurement_at(pixels.positions[index], event.settings)
                                : measurement_of(event, hits[index - pixels.count]);
  }
  [[nodiscard]] DRIFTLINE_RULE Surroundings<float> surroundings(int index) const {
    if (index >= pixels.count) return event.module_surroundings[hits[index - pixels.count].module];
    const RegionMaterial& own = index + 1 == pixels.count ? material->last : material->inner;
    return {index == 0 ? first_layer().thickness : own.thickness, own.gap, event.field.at(pixels.positions[index])};
  }
  [[nodiscard]] DRIFTLINE_RULE float inner_gap() const {
    return pixels.count > 0 ? first_layer().gap : event.inner_gap;
  }
};

DRIFTLINE_RULE TrackMeasurements measurements_of(const EventColumns& event, const PixelHits& pixels,
                                                 std::span<const HitOnTrack> hits) {
  return {event, pixels, pixels.count > 0 ? event.pixel_materials_at<OneLane>(cot_of(pixels))[0] : nullptr, hits};
}

DRIFTLINE_RULE TrackMeasurements measurements_of(const EventColumns& event, const FollowedTrack& track) {
  return measurements_of(
      event, track.seed.exists() ? pixel_hits_of(event, event.input_seeds[event.input_seed[track.seed]]) : PixelHits{},
      track.hits());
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

DRIFTLINE_RULE bool is_worth_scoring(const TrackRow& track) {
  return is_sound(track.fit) && is_long_enough(track.hit_count, track.seed);
}

DRIFTLINE_RULE void give_score(const DetectorView& detector, NetworkRole role, TrackRow& track, float score) {
  track.score = score;
  track.passed = score >= detector.thresholds_of(role).loose.at(eta_of(track.fit.cot));
}

}  // namespace driftline::lst
