#pragma once

#include <span>
#include <vector>

#include "sim/silicon/readout.hpp"
#include "sim/tracker/sensors.hpp"

namespace driftline::sim::silicon_toy {

/// What an event leaves in the detector.
struct Traces {
  std::vector<SiliconParticle> particles;  ///< By id.
  std::vector<Cluster> clusters;
};

/// The rectangles around a geometry's modules, in cm and in their order. Throws InputError if a pitch is not known.
tracker::SensorGrid grid_of(const silicon::Geometry& geometry);

/// Follows the generated particles that are in the acceptance, and all that they produce, until they stop, leave or
/// have made half a turn. They must come in the order of their collisions.
Traces transport(std::span<const tracker::Traveller> generated, const silicon::Geometry& geometry,
                 const tracker::SensorGrid& grid, const SiliconSettings& settings, Random& random);

}  // namespace driftline::sim::silicon_toy
