#pragma once

// The path and the names of release 0.1.0.
#include "driftline/sim/tpc/simulation.hpp"

namespace driftline::sim {

using truth::RowPosition;
using Crossing = truth::RowCrossing;

}  // namespace driftline::sim
