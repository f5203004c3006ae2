#pragma once

#include "driftline/truth/tpc/score.hpp"

namespace driftline::truth {

/// Fills in the scores of charges and widths. `partners` is what match_clusters gives.
void add_responses(std::span<const RowCrossing> truth, std::span<const MeasuredCluster> clusters,
                   std::span<const std::int64_t> partners, TpcScore& score);

}  // namespace driftline::truth
