#pragma once

#include <cmath>

#include "io/lst/rows.hpp"
#include "truth/tracker/match.hpp"

namespace driftline::io {

/// The particle that made most of an object's hits, if that is over 75% of them.
struct ObjectTruth {
  std::int32_t particle = -1;
  float purity = 0;
  float pt = 0;
  float vertex_radius = 0;
};

template <class Object>
ObjectTruth truth_of(const Row<Object>& row) {
  const lst::Seed* seed = nullptr;
  if constexpr (requires { row.object.seed; }) {
    if (row.object.seed >= 0) seed = &row.event.event.seeds[input_seed_of(row)];
  }
  const std::vector<truth::Share> shares = truth::shares_of(row.event.truth, hits_of(row), seed);
  if (shares.empty()) return {};
  const truth::Particle& particle = row.event.truth.particles[shares[0].particle];
  return {shares[0].particle, shares[0].purity, particle.pt, std::hypot(particle.vertex.x, particle.vertex.y)};
}

template <class Object>
TableBuilder& add_truth_columns(TableBuilder& table, const std::vector<Row<Object>>& rows) {
  std::vector<ObjectTruth> truth(rows.size());
  std::ranges::transform(rows, truth.begin(), truth_of<Object>);
  return table.add("particle", truth, &ObjectTruth::particle)
      .add("purity", truth, &ObjectTruth::purity)
      .add("true_pt", truth, &ObjectTruth::pt)
      .add("vertex_radius", truth, &ObjectTruth::vertex_radius);
}

}  // namespace driftline::io
