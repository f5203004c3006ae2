#pragma once

// The path and the names of release 0.1.0.
#include "driftline/sim/lst_score.hpp"
#include "driftline/truth/tracker/explanation.hpp"

namespace driftline::sim {

using truth::LstExplanation;

}  // namespace driftline::sim
