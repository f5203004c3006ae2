#pragma once

#include "tpc/job.hpp"
#include "tpc/records.hpp"

namespace driftline::tpc {

/// The algorithm in its plainest form: one fragment at a time, on a map of cells for each row.
BasicResult<TracedCluster> find_by_reference(const Job& job);

}  // namespace driftline::tpc
