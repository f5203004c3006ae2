#pragma once

#include "tpc/call.hpp"
#include "tpc/cluster_types.hpp"

namespace driftline::tpc {

/// The algorithm in its plainest form: one fragment at a time, on a map of cells for each row.
BasicResult<TracedCluster> find_by_reference(const Call& call);

}  // namespace driftline::tpc
