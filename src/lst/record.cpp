#include <algorithm>
#include <format>
#include <numeric>

#include "core/text.hpp"
#include "lst/features.hpp"

namespace driftline::lst {

Candidate record_of(const Job& job, CandidateType type, std::int32_t index) {
  // A straight track gets a radius of 100 km rather than none.
  constexpr float least_curvature = 1e-7F;
  const Objects& objects = job.work.objects;
  const Chain& chain = objects.of_type(type)[index];
  const Fit<float>& fit = chain.fit;
  const Direction direction = direction_of(fit);
  const float radius = 1 / std::max(magnitude(fit.curvature), least_curvature);
  const float centre_leftwards = fit.d0 + (fit.curvature < 0 ? -radius : radius);
  Candidate candidate{.type = type,
                      .index = index,
                      .constituents = chain.constituents,
                      .seed = chain.seed < 0 ? -1 : objects.input_seeds[chain.seed],
                      .layer_count = chain.length,
                      .centre_x = -centre_leftwards * fit.sin_phi,
                      .centre_y = centre_leftwards * fit.cos_phi,
                      .radius = radius,
                      .pt = job.setup.windows.pt_per_radius * radius,
                      .eta = direction.eta,
                      .phi = direction.phi,
                      .charge = fit.curvature < 0 ? 1 : -1};
  candidate.hits.fill({-1, -1});
  for (int layer = 0; layer < chain.length; ++layer) {
    const MiniDoublet& mini_doublet = objects.mini_doublets[chain.mini_doublets[layer]];
    const Module& module = job.setup.geometry.modules()[mini_doublet.module];
    candidate.layers[layer] = static_cast<std::uint8_t>(module.layer);
    candidate.modules[layer] = module.id;
    candidate.hits[layer] = mini_doublet.hits;
  }
  return candidate;
}

Summary& Summary::operator+=(const Summary& other) {
  events += other.events;
  hits += other.hits;
  for (std::size_t type = 0; type < candidates.size(); ++type) candidates[type] += other.candidates[type];
  return *this;
}

std::string Summary::text() const {
  std::vector<std::string> by_type(candidates.size());
  for (std::size_t type = 0; type < candidates.size(); ++type) by_type[type] = std::format("{} {}", name_of(candidate_types[type]), candidates[type]);
  return std::format("{} ({}) from {} in {}", counted(std::reduce(candidates.begin(), candidates.end()), "candidate"), joined(by_type), counted(hits, "hit"), counted(events, "event"));
}

}  // namespace driftline::lst
