#include "lst/record.hpp"

namespace driftline::lst {

Candidate candidate_of(const Record& record, std::span<const Crossing> crossings, const Geometry& geometry) {
  Candidate candidate{.type = record.type,
                      .built_as = record.built_as,
                      .index = record.index,
                      .constituents = record.constituents,
                      .seed = record.seed,
                      .centre_x = record.centre_x,
                      .centre_y = record.centre_y,
                      .radius = record.radius,
                      .charge = record.charge,
                      .pt = record.pt,
                      .eta = record.direction.eta,
                      .phi = record.direction.phi,
                      .d0 = record.d0,
                      .z0 = record.z0,
                      .pt_error = record.errors[0],
                      .eta_error = record.errors[1],
                      .phi_error = record.errors[2],
                      .d0_error = record.errors[3],
                      .z0_error = record.errors[4],
                      .chi2 = record.chi2,
                      .degrees_of_freedom = record.degrees_of_freedom};
  candidate.modules.reserve(crossings.size());
  for (const Crossing& crossing : crossings) {
    const Module& module = geometry.modules()[crossing.module];
    candidate.modules.push_back({module.id, module.layer, crossing.hits});
  }
  return candidate;
}

Candidate candidate_of(const EventWork& job, ChainKind kind, std::int32_t index) {
  const Chain& chain = job.work.objects.of_kind(kind)[index];
  Track track{.built_as = kind, .index = index, .seed = chain.seed, .hit_count = 2 * chain.length, .fit = chain.fit};
  for (int i = 0; i < chain.length; ++i)
    track.crossings.push_back(job.work.objects.mini_doublets[chain.mini_doublets[i]]);
  return candidate_of(job, track);
}

Candidate candidate_of(const EventWork& job, const Track& track) {
  const Objects& objects = job.work.objects;
  const Record record = record_of(track.built_as, track.index, objects.of_kind(track.built_as)[track.index],
                                  track.seed < 0 ? -1 : objects.input_seeds[track.seed], track.fit, track.hit_count,
                                  static_cast<int>(track.crossings.size()), job.setup.cuts);
  return candidate_of(record, track.crossings, job.setup.geometry);
}

}  // namespace driftline::lst
