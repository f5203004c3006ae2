#pragma once

// The path of release 0.1.0.
#include "driftline/sim/lst_truth.hpp"
#include "driftline/sim/tracker/simulation.hpp"
