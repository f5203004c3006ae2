#pragma once

#include <algorithm>
#include <vector>

#include "driftline/lst/geometry.hpp"
#include "lst/direction_index.hpp"

namespace driftline::lst {

struct Interval {
  float low = 1e30F;
  float high = -1e30F;

  void include(float value) { *this = {std::min(low, value), std::max(high, value)}; }
  [[nodiscard]] DRIFTLINE_RULE float middle() const { return (low + high) / 2; }
  [[nodiscard]] DRIFTLINE_RULE bool holds(float value, float margin) const {
    return value > low - margin && value < high + margin;
  }
};

/// The modules that share a layer number: a barrel, or a pair of mirrored disks.
struct Layer {
  int number;
  bool is_disk = true;
  Interval radius;  ///< Of the modules' centres, as is depth,
  Interval depth;   ///< which is |z|.
  float half_width = 0;
  float half_length = 0;
  DirectionGrid modules;  ///< By their centres, seen from the origin.

  /// Its radius, or its depth.
  [[nodiscard]] DRIFTLINE_RULE const Interval& surface() const { return is_disk ? depth : radius; }
};

/// By number. `indices` gains the memory of their grids.
std::vector<Layer> layers_of(const Geometry& geometry, std::vector<DirectionIndex>& indices);

}  // namespace driftline::lst
