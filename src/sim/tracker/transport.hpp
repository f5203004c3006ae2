#pragma once

#include <span>
#include <vector>

#include "driftline/sim/tracker/simulation.hpp"
#include "sim/tracker/inner_tracker.hpp"
#include "sim/tracker/physics.hpp"
#include "sim/tracker/readout.hpp"

namespace driftline::sim::tracker {

/// What an event leaves in the detector.
struct Traces {
  std::vector<truth::Particle> particles;  ///< The charged ones, but for the softest.
  std::vector<PixelHit> pixel_hits;        ///< By particle, then in the order of flight.
  std::vector<Deposit> deposits;
};

/// Follows the particles, and all that they produce, until they stop or leave. Without a map the field is uniform.
Traces transport(std::span<const Traveller> particles, const SensorGrid& sensors, const LstSettings& settings,
                 const lst::FieldMap* field_map, Random& random);

}  // namespace driftline::sim::tracker
