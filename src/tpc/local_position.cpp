#include "driftline/tpc/local_position.hpp"

#include <format>
#include <utility>

#include "driftline/error.hpp"

namespace driftline::tpc {
namespace {

// O2's nominal values. A time bin is eight bunch crossings, each ten periods of the LHC's 400.789 MHz.
constexpr double alice_drift_velocity = 2.58;
constexpr double alice_time_bin_length = 80 / 400.789;

double drift_per_time_bin(const Geometry& geometry, const PositionSettings& settings) {
  if (!geometry.has_pads_of_alice() && (settings.drift_velocity == 0 || settings.time_bin_length == 0))
    throw InputError("positions in cm need drift_velocity and time_bin_length, unless the pad plane is ALICE's");
  return (settings.drift_velocity > 0 ? settings.drift_velocity : alice_drift_velocity) *
         (settings.time_bin_length > 0 ? settings.time_bin_length : alice_time_bin_length);
}

}  // namespace

std::vector<Setting> describe(PositionSettings& settings) {
  return {
      {settings.cm, {"cm", "", 0, 1, "", "Add the columns x, y and z, in cm"}},
      {settings.drift_velocity,
       {"drift_velocity", "", 0, 1000, "cm/us", "For z; 0 takes 2.58 if the pad plane is ALICE's"}},
      {settings.time_bin_length,
       {"time_bin_length", "", 0, 1000, "us", "For z; 0 takes 0.1996 if the pad plane is ALICE's"}},
  };
}

LocalFrame::LocalFrame(Geometry geometry, const PositionSettings& settings)
    : geometry_(std::move(geometry)), drift_per_time_bin_(drift_per_time_bin(geometry_, settings)) {
  for (int row = 0; row < geometry_.rows(); ++row) {
    const PadRow& line = geometry_.row(row);
    // A single 0 is a place, and two are a missing column.
    const bool lacks_x = row > 0 && line.x == 0 && geometry_.row(row - 1).x == 0;
    if (line.pad_width > 0 && !lacks_x) continue;
    throw InputError(
        std::format("positions in cm need a geometry with the columns x and pad_width, and row {} has no {}", row,
                    lacks_x ? "x" : "pad_width"));
  }
}

LocalPosition LocalFrame::position_of(int row, const Cluster& cluster) const {
  const PadRow& line = geometry_.row(row);
  return {line.x, (cluster.pad() - (line.pads - 1) / 2.0) * line.pad_width, cluster.time() * drift_per_time_bin_};
}

}  // namespace driftline::tpc
