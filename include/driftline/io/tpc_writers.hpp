#pragma once

// The path and the names of release 0.1.0.
#include "driftline/io/tpc_job.hpp"
#include "driftline/jobs/tpc/writers.hpp"

namespace driftline::io {

using jobs::ClusterWriter;
using jobs::PageWriter;

}  // namespace driftline::io
