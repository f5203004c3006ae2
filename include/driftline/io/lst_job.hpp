#pragma once

// The path of release 0.1.0.
#include "driftline/jobs/lst/job.hpp"
#include "driftline/sim/lst_explanation.hpp"
