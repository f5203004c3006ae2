#include "tpc/cpu/traces.hpp"

namespace driftline::tpc::cpu {

std::uint32_t label_cells_at(const Lines& lines, int cell, const Thresholds& thresholds) {
  Neighbourhood<SharedCell<int>, 2, 2> cells{};
  for (int dt = -2; dt <= 2; ++dt) {
    for (int dp = -2; dp <= 2; ++dp) cells(dp, dt) = lines.shared_cell(lines.lags.clusters - dt, cell + dp);
  }
  return label_cells_of(cells, thresholds);
}

void add_digit_states(const SweepTask& task, int time) {
  const Lines& lines = task.scratch.lines;
  const int ago = lines.lags.clusters;
  if (lines.drawn[ago]->size == 0) return;
  const LineCell* line = lines.cells[ago];
  for (int cell = 0; cell < lines.width; ++cell) {
    if (line[cell] == 0) continue;
    const SharedCell<int> shared = lines.shared_cell(ago, cell);
    const bool is_candidate = (line[cell] & candidate_mark) != 0;
    const Cell own{task.source.sector, task.layout.block_of(cell).row,
                   static_cast<std::uint16_t>(task.layout.pad_of(cell)), time};
    // Candidates never touch, so the only peak that can be near one is itself.
    task.outcome.digit_states.push_back(
        state_of(own, line[cell] >> mark_bits, shared, is_candidate, is_candidate && shared.near_peaks > 0));
  }
}

}  // namespace driftline::tpc::cpu
