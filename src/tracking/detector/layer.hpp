#pragma once

#include <algorithm>

#include "tracking/detector/direction_grid.hpp"

namespace driftline::tracking {

using ModuleId = Index<struct ModuleTag>;
using LayerId = Index<struct LayerTag>;

/// Empty until it includes a value.
struct Interval {
  float low = 1e30F;
  float high = -1e30F;

  void include(float value) { *this = {std::min(low, value), std::max(high, value)}; }
  [[nodiscard]] DRIFTLINE_RULE float middle() const { return (low + high) / 2; }
  [[nodiscard]] DRIFTLINE_RULE bool holds(float value, float margin) const {
    return value > low - margin && value < high + margin;
  }
};

/// A flat rectangular sensor. The normal is `across` x `along`.
struct Surface {
  Vector3<float> centre;
  Vector3<float> across;
  Vector3<float> along;
  Vector3<float> normal;
  float half_width;
  float half_length;
};

/// A barrel, or a disk on one side.
struct Layer {
  int number;
  int side;           ///< The sign of a disk's z, and 0 for a barrel.
  bool is_innermost;  ///< Among the barrels, or the disks on its side.
  Interval radius;    ///< Of the modules' centres, as is z.
  Interval z;
  float half_width = 0;
  float half_length = 0;
  DirectionGrid<ModuleId> modules;  ///< By their centres, seen from the origin.

  [[nodiscard]] DRIFTLINE_RULE bool is_disk() const { return side != 0; }
  /// Its radius, or its z.
  [[nodiscard]] DRIFTLINE_RULE const Interval& extent() const { return is_disk() ? z : radius; }
  [[nodiscard]] DRIFTLINE_RULE float thickness() const { return extent().high - extent().low; }
};

}  // namespace driftline::tracking
