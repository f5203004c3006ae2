#pragma once

// The path of release 0.1.0.
#include "driftline/io/tpc/output.hpp"
#include "driftline/sim/tpc_simulation.hpp"
