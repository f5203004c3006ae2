#pragma once

#include <algorithm>

#include "tracking/detector/module_index.hpp"

namespace driftline::tracking {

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
template <class F>
struct Surface {
  Vector3<F> centre;
  Vector3<F> across;
  Vector3<F> along;
  Vector3<F> normal;
  F half_width;
  F half_length;
};

/// A layer as a track sees it: a cylinder or a plane through the middle of its modules' centres.
template <class F>
struct LayerShape {
  F side;    ///< As in Layer.
  F middle;  ///< These two are in radius, or for a disk in z,
  F thickness;
  F low;  ///< and these two the other way round.
  F high;
  F half_length;  ///< Of the longest module.
};

/// A barrel, or a disk on one side.
struct Layer {
  int number;
  int side;           ///< The sign of a disk's z, and 0 for a barrel.
  bool is_innermost;  ///< Among the barrels, or the disks on its side.
  Interval radius;    ///< Of the modules' centres, as is z.
  Interval z;
  ModuleGrid modules;
  LayerShape<float> shape;

  [[nodiscard]] DRIFTLINE_RULE bool is_disk() const { return side != 0; }
};

}  // namespace driftline::tracking
