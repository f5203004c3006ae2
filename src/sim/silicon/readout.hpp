#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "driftline/sim/silicon/simulation.hpp"
#include "sim/tracker/physics.hpp"

namespace driftline::sim::silicon_toy {

using tracker::Vector;

/// The cells that one particle, or noise, lit in a module.
struct Cluster {
  std::uint32_t module;
  int first_u;
  int first_v;
  int last_u;
  int last_v;
  std::uint64_t particle_id = 0;
  double weight = 0;

  friend auto operator<=>(const Cluster&, const Cluster&) = default;
};

/// Whether a point in a module's plane, in mm, is on the module.
bool covers(const silicon::Module& module, const Vector& position);

/// The cells between where a straight path through `position` enters the sensor and where it leaves.
Cluster cluster_at(const silicon::Geometry& geometry, std::uint32_t module, const Vector& position,
                   const Vector& direction);

/// Single cells, on average `per_module` on each module.
void add_noise(const silicon::Geometry& geometry, double per_module, std::vector<Cluster>& clusters, Random& random);

/// A hit at the middle of each cluster. As in TrackML, clusters that touch stay apart. Weights are scaled to add up
/// to 1.
void read_out(const silicon::Geometry& geometry, std::vector<Cluster> clusters, SiliconEvent& event);

}  // namespace driftline::sim::silicon_toy
