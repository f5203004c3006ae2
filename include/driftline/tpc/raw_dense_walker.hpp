#pragma once

// The path of release 0.1.0.
#include "driftline/tpc/raw/dense_walker.hpp"
