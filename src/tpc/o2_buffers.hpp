#pragma once

#include "core/executor.hpp"
#include "driftline/tpc/o2_buffers.hpp"
#include "driftline/tpc/result.hpp"

namespace driftline::tpc {

/// Throws InputError for too many sectors or digits.
void require_within_limits(O2Sectors sectors);

/// A copy, sector after sector. Throws InputError for a digit whose CRU is another sector's.
Digits columns_of(O2Sectors sectors);

/// As ClusterFinder::write_flat(), for sectors of so many `rows`.
std::size_t flatten(const PackedResult& result, std::size_t rows, const Executor& executor,
                    std::span<PackedCluster> clusters, std::span<std::uint32_t> counts);

}  // namespace driftline::tpc
