#pragma once

// The path and the names of release 0.1.0.
#include "driftline/sim/tpc_simulation.hpp"
#include "driftline/truth/tpc/score.hpp"

namespace driftline::sim {

using truth::is_wanted;
using truth::match_clusters;
using truth::pair_positions;
using truth::score_clusters;
using truth::TpcScore;

}  // namespace driftline::sim
