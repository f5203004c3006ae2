#pragma once

#include "tpc/job.hpp"
#include "tpc/records.hpp"

namespace driftline::tpc {

/// The algorithm in its plainest form: one row and one fragment at a time, on a map of cells.
BasicResult<TracedCluster> find_by_reference(const Job& job);

}  // namespace driftline::tpc
