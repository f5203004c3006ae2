#pragma once

#include "driftline/jobs/tpc/job.hpp"

namespace driftline::jobs {

/// As those of provenance.hpp. `networks` were loaded by `options`.
std::string notes_on(const tpc::Networks& networks, const TpcNetworkOptions& options);

}  // namespace driftline::jobs
