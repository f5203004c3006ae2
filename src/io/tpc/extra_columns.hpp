#pragma once

#include "driftline/io/table.hpp"
#include "driftline/tpc/local_position.hpp"
#include "driftline/tpc/result.hpp"

// What some settings add to the cluster_table() of `result`.

namespace driftline::io {

/// tail_charge and tail_length, which are 0 for an ordinary cluster.
Table with_tail_columns(const Table& clusters, const tpc::Result& result);

/// score.
template <class AnyCluster>
Table with_score_column(const Table& clusters, const tpc::BasicResult<AnyCluster>& result);

/// x, y and z.
Table with_position_columns(const Table& clusters, const tpc::Result& result, const tpc::LocalFrame& frame);

}  // namespace driftline::io
