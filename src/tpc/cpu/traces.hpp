#pragma once

// What labels and dumps need of the line whose clusters are being made. Neither is in a hurry.

#include "tpc/cpu/kernels.hpp"

namespace driftline::tpc::cpu {

/// For a peak at that cell.
std::uint32_t label_cells_at(const Lines& lines, int cell, const Thresholds& thresholds);

void add_digit_states(const SweepTask& task, int time);

}  // namespace driftline::tpc::cpu
