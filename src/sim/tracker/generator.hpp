#pragma once

#include <vector>

#include "driftline/sim/tracker/simulation.hpp"
#include "sim/tracker/physics.hpp"

namespace driftline::sim::tracker {

/// The workload's particles, then those of the pile-up. Decays have already happened.
std::vector<Traveller> generate(const LstSettings& settings, Random& random);

}  // namespace driftline::sim::tracker
