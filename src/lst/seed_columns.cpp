#include "driftline/lst/seed_columns.hpp"

#include <algorithm>

#include "lst/rules/input.hpp"

namespace driftline::lst {

Seed SeedColumns::seed(std::size_t index) const {
  const auto vector_in = [index](const Vector3<std::span<const float>>& columns) {
    return Vector3<float>{columns.x[index], columns.y[index], columns.z[index]};
  };
  const std::vector<int>& indices = hit_indices[index];
  const auto hit_at = [&](std::size_t place) {
    return SeedHit{indices[place], !hit_types.empty() && hit_types[index][place] == outer_hit_type};
  };
  Seed own{.iteration = iteration.empty() ? usual_iteration : iteration[index],
           .charge = charge[index],
           .momentum = vector_in(momentum),
           .dxy = dxy[index],
           .dz = dz[index],
           .pt_error = pt_error[index],
           .eta_error = eta_error[index],
           .last_position = vector_in(last_position),
           .last_momentum = vector_in(last_momentum)};
  own.hit_count = static_cast<int>(std::min(indices.size(), own.hits.size()));
  for (int place = 0; place < own.hit_count; ++place) own.hits[place] = hit_at(place);
  if (indices.size() > own.hits.size()) own.last_hit = hit_at(indices.size() - 1);
  return own;
}

void prefetch_seed(const SeedColumns& seeds, std::size_t index) {
  const auto fetch = [index](const auto&... columns) {
    (prefetch(columns.data() + (columns.empty() ? 0 : index)), ...);
  };
  for (const auto* vector : {&seeds.momentum, &seeds.last_position, &seeds.last_momentum})
    fetch(vector->x, vector->y, vector->z);
  fetch(seeds.dxy, seeds.dz, seeds.pt_error, seeds.eta_error, seeds.charge, seeds.hit_indices, seeds.hit_types,
        seeds.iteration);
}

}  // namespace driftline::lst
