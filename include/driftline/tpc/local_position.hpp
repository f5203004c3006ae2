#pragma once

#include <vector>

#include "driftline/setting.hpp"
#include "driftline/tpc/cluster.hpp"
#include "driftline/tpc/geometry.hpp"

namespace driftline::tpc {

/// describe() gives each field's unit and meaning.
struct PositionSettings {
  bool cm = false;
  float drift_velocity = 0;
  float time_bin_length = 0;
};

std::vector<Setting> describe(PositionSettings& settings);

/// In cm, in the frame of a sector.
struct LocalPosition {
  double x;  ///< Of the row's centre.
  double y;  ///< From the middle of the row, rising with the pad.
  double z;  ///< What an electron drifts from time 0 to the cluster's time.
};

/// From pads and time bins to cm, for a uniform drift and no distortion.
class LocalFrame {
 public:
  /// Throws InputError if a length is unknown. For ALICE's pad plane the drift has defaults.
  LocalFrame(Geometry geometry, const PositionSettings& settings);

  [[nodiscard]] LocalPosition position_of(int row, const Cluster& cluster) const;

 private:
  Geometry geometry_;
  double drift_per_time_bin_;
};

}  // namespace driftline::tpc
