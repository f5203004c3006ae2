#include "lst/record.hpp"

#include <algorithm>

#include "lst/fit_values.hpp"

namespace driftline::lst {
namespace {

CandidateType type_of(const Track& track) {
  constexpr int quintuplet_hits = 10;
  if (track.hit_count == 0) return CandidateType::seed;
  if (track.seed >= 0)
    return track.hit_count >= quintuplet_hits ? CandidateType::seeded_quintuplet : CandidateType::seeded_triplet;
  return track.hit_count >= quintuplet_hits ? CandidateType::quintuplet : CandidateType::quadruplet;
}

}  // namespace

Candidate record_of(const Job& job, ChainKind kind, std::int32_t index) {
  const Chain& chain = job.work.objects.of_kind(kind)[index];
  Track track{.built_as = kind, .index = index, .seed = chain.seed, .hit_count = 2 * chain.length, .fit = chain.fit};
  for (int i = 0; i < chain.length; ++i)
    track.crossings.push_back(job.work.objects.mini_doublets[chain.mini_doublets[i]]);
  return record_of(job, track);
}

Candidate record_of(const Job& job, const Track& track) {
  // A straight track gets a radius of 100 km rather than none.
  constexpr float least_curvature = 1e-7F;
  const Objects& objects = job.work.objects;
  const Fit<float>& fit = track.fit;
  const Direction direction = direction_of(fit);
  const float radius = 1 / std::max(magnitude(fit.curvature), least_curvature);
  const float pt = job.setup.windows.pt_per_radius * radius;
  const float centre_leftwards = fit.d0 + (fit.curvature < 0 ? -radius : radius);
  Candidate candidate{.type = type_of(track),
                      .built_as = track.built_as,
                      .index = track.index,
                      .constituents = objects.of_kind(track.built_as)[track.index].constituents,
                      .seed = track.seed < 0 ? -1 : objects.input_seeds[track.seed],
                      .centre_x = -centre_leftwards * fit.sin_phi,
                      .centre_y = centre_leftwards * fit.cos_phi,
                      .radius = radius,
                      .charge = fit.curvature < 0 ? 1 : -1,
                      .pt = pt,
                      .eta = direction.eta,
                      .phi = direction.phi,
                      .d0 = fit.d0,
                      .z0 = fit.z0,
                      .pt_error = pt * radius * square_root(fit.curvature_variance),
                      .eta_error = square_root(fit.cot_variance / (1 + squared(fit.cot))),
                      .phi_error = square_root(fit.phi_variance),
                      .d0_error = square_root(fit.d0_variance),
                      .z0_error = square_root(fit.z0_variance),
                      .chi2 = chi2_of(fit),
                      .degrees_of_freedom = degrees_of_freedom(track)};
  candidate.modules.reserve(track.crossings.size());
  for (const Crossing& crossing : track.crossings) {
    const Module& module = job.setup.geometry.modules()[crossing.module];
    candidate.modules.push_back({module.id, module.layer, crossing.hits});
  }
  return candidate;
}

}  // namespace driftline::lst
