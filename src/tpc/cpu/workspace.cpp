#include "tpc/cpu/workspace.hpp"

#include <algorithm>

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

RouteCounts SectorJob::route(const Tile& tile, const TimeRange& lines, RowBuckets& buckets) const {
  const auto route_part = [&](const DigitRange& part, const TimeRange& times) {
    if (part.size() == 0) return RouteCounts{};
    // The kernel checks that times never fall, so the two ends vouch for the rest.
    if (!times.contains(job.digits.time[part.first]) || !times.contains(job.digits.time[part.end - 1])) {
      throw IrregularDigits();
    }
    const auto counts = workspace.kernels.route({job.setup, workspace.row_pads.data(), workspace.first_pads.data(),
                                                 job.digits, part.first, part.end, sector.number, lines.begin},
                                                buckets);
    if (!counts) throw IrregularDigits();
    return *counts;
  };
  buckets.resize(job.setup.geometry.rows());
  for (RowBucket& bucket : buckets) bucket.clear();
  const TimeRange before{lines.begin, tile.times.begin};
  const TimeRange after{tile.times.end, std::min(lines.end, fragments.frame().end)};
  route_part(digits_in(job.digits, {sector.digits.first, tile.digits.first}, before), before);
  const RouteCounts counts = route_part(tile.digits, tile.times);
  route_part(digits_in(job.digits, {tile.digits.end, sector.digits.end}, after), after);
  return counts;
}

}  // namespace driftline::tpc::cpu
