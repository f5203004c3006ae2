#pragma once

// The path of release 0.1.0.
#include "driftline/io/tpc/frames.hpp"
#include "driftline/io/tpc_input.hpp"
