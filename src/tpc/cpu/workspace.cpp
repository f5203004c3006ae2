#include "tpc/cpu/workspace.hpp"

namespace driftline::tpc::cpu {

Workspace::Workspace(const Geometry& geometry, const Executor& threads, std::string_view instruction_set)
    : executor(threads),
      kernels(kernels_for(instruction_set)),
      neural_kernels(neural_kernels_for(instruction_set)),
      row_pads(geometry.rows() + list_slack),
      first_pads(row_pads.size()) {
  for (int row = 0; row < geometry.rows(); ++row) {
    row_pads[row] = geometry.pads(row);
    first_pads[row] = geometry.first_pad(row);
  }
}

RouteCounts SectorCall::route(const Tile& tile, const TimeRange& lines, Scratch& scratch) const {
  scratch.buckets.resize(whole.setup.geometry.rows());
  for (RowBucket& bucket : scratch.buckets) bucket.clear();
  return sector.route(*this, tile, lines, scratch);
}

}  // namespace driftline::tpc::cpu
