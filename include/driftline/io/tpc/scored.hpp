#pragma once

#include <functional>
#include <vector>

#include "driftline/io/tpc/frames.hpp"
#include "driftline/truth/tpc/score.hpp"

// What scores and training read, beside load_truth.

namespace driftline::io {

/// From float or packed clusters, with whichever of their widths and q_tot they have.
std::vector<truth::MeasuredCluster> load_measured_clusters(const TableSource& source);

/// Whether this is O2's file of digits, or a table that has labels and lacks the truth's q_max.
bool holds_digits_for_truth(const TableSource& source);

/// for_each_part, but it refuses raw pages and several frames.
void for_each_part_of_one_frame(const DigitSource& source, const FrameOptions& options,
                                const std::function<void(const FramePart&)>& take);

}  // namespace driftline::io
