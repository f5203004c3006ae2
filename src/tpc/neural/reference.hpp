#pragma once

#include <span>

#include "tpc/reference/image.hpp"

namespace driftline::tpc {

/// Adds the clusters whose peak lies in `core` to the sector whose rows come last in `result`, one peak at a time.
void add_neural_clusters(const Call& call, std::span<const RowImages> images, const TimeRange& core, int last_time_bin,
                         BasicResult<TracedCluster>& result);

}  // namespace driftline::tpc
