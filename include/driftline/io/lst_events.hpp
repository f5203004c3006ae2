#pragma once

// The path of release 0.1.0.
#include "driftline/io/lst/events.hpp"
#include "driftline/sim/lst_truth.hpp"
