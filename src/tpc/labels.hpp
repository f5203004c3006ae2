#pragma once

#include "driftline/tpc/result.hpp"
#include "tpc/cell_order.hpp"
#include "tpc/cluster_types.hpp"
#include "tpc/setup.hpp"

namespace driftline::tpc {

/// For each cluster of `row`, the labels of its digits in O2's order, each label once.
LabelLists collect_labels(const ClusterRow<TracedCluster>& row, const DigitView& digits, const CellOrder& order,
                          const Setup& setup);

}  // namespace driftline::tpc
