#pragma once

// The path and the names of release 0.1.0.
#include "driftline/io/tpc_frames.hpp"
#include "driftline/jobs/tpc/job.hpp"

namespace driftline::io {

using jobs::cluster_digits;
using jobs::ClusterTables;
using jobs::describe;
using jobs::FoundClusters;
using jobs::load_networks;
using jobs::TpcJob;
using jobs::TpcJobSettings;
using jobs::TpcNetworkOptions;
using jobs::TpcOptions;

}  // namespace driftline::io
