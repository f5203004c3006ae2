#pragma once

// The path of release 0.1.0.
#include "driftline/io/tpc_frames.hpp"
#include "driftline/jobs/tpc/job.hpp"
