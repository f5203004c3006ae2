#pragma once

// The inputs of the classifiers of tracks, bare seeds and kinks; see features.hpp.

#include "lst/rules/features.hpp"
#include "lst/rules/kinks.hpp"

namespace driftline::lst {

using TrackInputs = std::array<float, classifier_inputs + added_track_inputs>;

DRIFTLINE_RULE float log_curvature(const Fit<float>& fit) {
  constexpr float straightest = 0.01F;  // Margin, in units: keeps the logarithm finite.
  return rough_log2(magnitude(fit.curvature) / unit::curvature + straightest);
}
DRIFTLINE_RULE float log_impact(const Fit<float>& fit) {
  return softened(unit::tenths_of_mm_per_cm * magnitude(fit.d0));
}
DRIFTLINE_RULE float softened_with_sign(float value) { return value < 0 ? -softened(-value) : softened(value); }
/// Positive on the side to which it bends. A particle that loses energy departs from its helix to one side only.
DRIFTLINE_RULE float softened_by_bend(float leftwards, const Fit<float>& fit) {
  return softened_with_sign(fit.curvature < 0 ? -leftwards : leftwards);
}

/// A seed's own hits give their chi-squares across and along, per hit, in place of those of its position and momentum.
DRIFTLINE_RULE Fit<float> as_networks_see(const TrackRow& track) {
  Fit<float> fit = track.fit;
  if (track.pixel_hits == 0) return fit;
  fit.chi2_seed_position =
      magnitude(fit.chi2_seed_position - track.details.seed_chi2_along) / to_float(track.pixel_hits);
  fit.chi2_seed_momentum = track.details.seed_chi2_along / to_float(track.pixel_hits);
  return fit;
}

DRIFTLINE_RULE TrackInputs inputs_of(const EventColumns& event, const TrackRow& track,
                                     std::span<const HitOnTrack> hits) {
  constexpr float longest_pointing_variance = 0.1F;  // In cm^2: that of a cell of about 1 cm.
  const Chains& chains = event.chains(track.built_as);
  const int chain_length = chains.parts[track.chain].length;
  const Vector3<float>& first = event.frames[hits.front().module].centre;
  const Vector3<float>& last = event.frames[hits.back().module].centre;
  const Fit<float>* seed = track.seed.exists() ? &event.seeds().fits[as_chain(track.seed)] : nullptr;
  const float modules = to_float(track.module_count);
  float crowding = 0;
  float pointing = 0;
  std::uint64_t layers = 0;
  for (const Stub& stub : hits) {
    crowding += softened(to_float(event.hit_pairs_in[stub.module].size()));
    pointing +=
        stub.hits[0].exists() && event.frames[stub.module].along_variance[0] < longest_pointing_variance ? 1.0F : 0.0F;
    layers |= std::uint64_t{1} << event.layers[event.layer_of[stub.module]].number;
  }
  const ClassifierInputs first_version =
      followed_by(common_inputs(as_networks_see(track), modules, log_curvature(track.fit)),
                  {to_float(track.hit_count), to_float(count_bits(layers)), 2 * modules - to_float(track.hit_count),
                   transverse(first) / unit::radius, magnitude(first.z) / unit::z, to_float(track.holes[0]),
                   to_float(track.holes[1]), to_float(track.holes[2]), crowding / modules, to_float(chain_length),
                   chain_length == 0 ? 0 : chains.grades[track.chain].score,
                   track.seed.exists() ? to_float(event.seed_hits[track.seed].count - 2) : 0});
  const std::array<float, added_track_inputs> added{to_float(track.pixel_hits),
                                                    softened(track.details.worst_chi2),
                                                    softened(track.evidence),
                                                    log_curvature_variance(track.fit),
                                                    rough_log2(track.fit.z0_variance),
                                                    transverse(last) / unit::radius,
                                                    magnitude(last.z) / unit::z,
                                                    seed ? log_impact(*seed) : 0.0F,
                                                    seed ? softened(disagreement(*seed, track.fit)) : 0.0F,
                                                    pointing};
  TrackInputs inputs;
  for (std::size_t index = 0; index < inputs.size(); ++index)
    inputs[index] = index < classifier_inputs ? first_version[index] : added[index - classifier_inputs];
  return inputs;
}

/// What lies around a bare seed once the tracks are chosen. An electron that radiates among the pixels has a seed
/// before and one after, alike in eta and z0. `seeds` has the directions of those that are no duplicates, as anything
/// with any_near().
template <class Seeds, class IsClaimed>
DRIFTLINE_RULE Neighbourhood neighbourhood_of(const EventColumns& event, SeedId id, const Seeds& seeds,
                                              IsClaimed is_claimed) {
  constexpr Direction reach{0.02F, 0.04F};  // Tuned: the core of a jet, and the turn that a loss of energy gives.
  constexpr float eta_per_cm = 0.02F;       // Tuned: what a miss in z0 counts for.
  const Fit<float>& own = event.seeds().fits[as_chain(id)];
  Neighbourhood near{.shared_hits = claimed_hits_of(event, id, is_claimed), .taken_distance = reach.eta};
  for_each_near(seeds, event.seed_direction[id], reach, [&](ChainId other) {
    ++near.seeds;
    if (!is_claimed(claim_on(event, as_seed(other)))) return;
    const Fit<float>& taken = event.seeds().fits[other];
    const float distance = magnitude(taken.cot - own.cot) / secant_of(own) + eta_per_cm * magnitude(taken.z0 - own.z0);
    const float turn = taken.sin_phi * own.cos_phi - taken.cos_phi * own.sin_phi;
    if (distance < near.taken_distance || (distance == near.taken_distance && turn < near.taken_turn)) {
      near.taken_distance = distance;
      near.taken_turn = turn;
    }
  });
  return near;
}

DRIFTLINE_RULE ClassifierInputs bare_seed_inputs_of(const EventColumns& event, const TrackRow& track) {
  constexpr float per_mille = 1000;
  constexpr float distance_per_unit = 2000;
  const Seed seed = event.input_seeds[event.input_seed[track.seed]];
  const Fit<float>& stated = event.seeds().fits[track.chain];
  const Fit<float> fit = as_networks_see(track);
  return {softened(fit.chi2_seed_position),
          softened(fit.chi2_seed_momentum),
          to_float(track.pixel_hits),
          softened(distance_per_unit * track.near.taken_distance),
          softened(magnitude(fit.cot)),
          log_curvature(fit),
          softened(squared(fit.d0) / fit.d0_variance),
          softened_by_bend(unit::tenths_of_mm_per_cm * fit.d0, fit),
          softened(magnitude(fit.z0) / unit::z0),
          softened(squared(stated.d0) / stated.d0_variance),
          softened_by_bend(per_mille * track.near.taken_turn, fit),
          log_curvature_variance(fit),
          rough_log2(fit.d0_variance),
          rough_log2(fit.z0_variance),
          softened(disagreement(stated, fit)),
          softened(unit::tenths_of_mm_per_cm *
                   square_root(magnitude(event.seeds().grades[track.chain].score + squared(stated.d0)))),
          softened(per_mille * magnitude(seed.pt_error) / transverse(seed.momentum)),
          to_float(track.near.shared_hits),
          transverse(track.loose_end.position) / unit::radius,
          magnitude(track.loose_end.position.z) / unit::z,
          softened_by_bend(per_mille * (fit.sin_phi * stated.cos_phi - fit.cos_phi * stated.sin_phi), fit),
          softened(to_float(track.near.seeds))};
}

DRIFTLINE_RULE ClassifierInputs inputs_of(const EventColumns& event, const KinkRow& row) {
  constexpr float angle_unit = 0.003F;
  constexpr float kick_unit = 0.02F;  // In GeV.
  constexpr float change_unit = 0.05F;
  constexpr float path_unit = 10;       // In cm.
  constexpr float straightest = 1e-4F;  // Margin, in 1/cm: against a division by zero.
  const TrackRow& inner = row_of(event, row.inner);
  const TrackRow& outer = event.tracks[row.outer];
  const Separation<float>& apart = row.kink.separation;
  const float bend = inner.fit.curvature < 0 ? -1.0F : 1.0F;
  const float gain = bend * (outer.fit.curvature * secant_of(inner.fit) / secant_of(outer.fit) - inner.fit.curvature);
  return {softened_by_bend(unit::tenths_of_mm_per_cm * apart.across, inner.fit),
          softened(unit::tenths_of_mm_per_cm * magnitude(apart.along)),
          softened(magnitude(apart.turn) / angle_unit),
          softened(magnitude(apart.rise) / angle_unit),
          softened(kick_of(event, row) / kick_unit),
          softened_with_sign(gain / (change_unit * (magnitude(inner.fit.curvature) + straightest))),
          softened(squared(gain) / (inner.fit.curvature_variance + outer.fit.curvature_variance)),
          log_curvature(inner.fit),
          log_curvature(outer.fit),
          softened(magnitude(inner.fit.cot)),
          row.kink.radius / unit::radius,
          softened_with_sign(row.kink.path_before / path_unit),
          softened_with_sign(row.kink.path_after / path_unit),
          to_float(inner.hit_count),
          to_float(outer.hit_count),
          to_float(inner.module_count - row.inner_modules),
          inner.score,
          outer.score,
          to_float(outer.holes[0]),
          softened_by_bend(unit::tenths_of_mm_per_cm * inner.fit.d0, inner.fit),
          rough_log2(outer.fit.z0_variance),
          softened(to_float(event.hit_pairs_in[event.track_hits[row.outer].front().module].size()))};
}

}  // namespace driftline::lst
