#pragma once

// The path of release 0.1.0.
#include "driftline/io/tpc_job.hpp"
#include "driftline/jobs/tpc/writers.hpp"
