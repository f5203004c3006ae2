#pragma once

#include <span>

#include "driftline/lst/track_finder.hpp"
#include "stage.hpp"

// The fields that release 0.1.0 had. Later ones do not enter the hashes.

namespace released {

namespace lst = driftline::lst;

inline void add_fields(Hash& hash, std::int32_t index) { hash(index); }
inline void add_fields(Hash& hash, const lst::Vector3<float>& vector) { hash(vector.x, vector.y, vector.z); }

inline void add_fields(Hash& hash, const lst::Module& module) {
  hash(module.id, module.layer, module.width, module.length, module.gap);
  for (const auto& vector : {module.centre, module.across, module.along}) add_fields(hash, vector);
  for (const lst::Sensor& sensor : module.sensors) hash(sensor.id, sensor.pitch, sensor.cell_length);
}

inline void add_fields(Hash& hash, const lst::Seed& seed) {
  hash(seed.iteration, seed.charge, seed.dxy, seed.dz, seed.pt_error, seed.eta_error, seed.hit_count);
  for (const auto& vector : {seed.momentum, seed.last_position, seed.last_momentum}) add_fields(hash, vector);
  for (const lst::SeedHit& hit : std::span(seed.hits).first(seed.hit_count)) hash(hit.index, hit.is_outer);
}

inline void add_fields(Hash& hash, const lst::MiniDoublet& doublet) { hash(doublet.module, doublet.hits); }

inline void add_fields(Hash& hash, const lst::Segment& segment) {
  const auto& chord = segment.chord;
  hash(segment.inner, segment.outer, segment.cost, chord.x, chord.y, chord.length, chord.cot, chord.curvature);
  hash(chord.direction_variance, chord.cot_variance, chord.curvature_variance);
}

inline void add_fields(Hash& hash, const lst::Fit<float>& fit) {
  hash(fit.curvature, fit.cos_phi, fit.sin_phi, fit.cot, fit.d0, fit.z0);
  hash(fit.curvature_variance, fit.phi_variance, fit.cot_variance, fit.d0_variance, fit.z0_variance);
  hash(fit.chi2_across, fit.chi2_along, fit.chi2_slope, fit.chi2_seed_position, fit.chi2_seed_momentum);
}

inline void add_fields(Hash& hash, const lst::Chain& chain) {
  hash(chain.constituents, chain.seed, std::span(chain.mini_doublets).first(chain.length));
  hash(chain.score, chain.tight, chain.duplicate);
  add_fields(hash, chain.fit);
}

inline void add_fields(Hash& hash, const lst::Track& track) {
  hash(track.built_as, track.index, track.seed, track.hit_count, track.holes, track.score, track.passed);
  hash(track.crossings.size());
  for (const lst::Crossing& crossing : track.crossings) hash(crossing.module, crossing.hits);
  add_fields(hash, track.fit);
}

inline void add_fields(Hash& hash, const lst::Features& features) {
  hash(features.classifier, features.embedding, features.direction.eta, features.direction.phi);
}

inline void add_fields(Hash& hash, const lst::Candidate& found) {
  hash(found.type, found.built_as, found.index, found.constituents, found.seed, found.modules.size());
  for (const lst::ModuleHits& module : found.modules) hash(module.module, module.layer, module.hits);
  hash(found.centre_x, found.centre_y, found.radius, found.charge, found.pt, found.eta, found.phi, found.d0, found.z0);
  hash(found.pt_error, found.eta_error, found.phi_error, found.d0_error, found.z0_error);
  hash(found.chi2, found.degrees_of_freedom);
}

}  // namespace released
