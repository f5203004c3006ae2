#pragma once

#include <cstdint>
#include <optional>

#include "sim/tracker/helix.hpp"

// Ideal cylinders and disks of pixels, between a beam pipe and a support tube of radius 15 cm.

namespace driftline::sim::tracker {

/// In each coordinate within a layer.
inline constexpr double pixel_resolution = 0.0012;

struct InnerCrossing {
  double path;
  int layer;  ///< -1 for passive material.
  Vector normal;
  double thickness;  ///< In radiation lengths along the normal.
};

struct PixelHit {
  Vector position;
  /// Along the track, as a real fit would take them from its material map: of this layer, and of all so far.
  double thickness;
  double total_thickness;
  int layer;
  std::int32_t particle;
};

std::optional<InnerCrossing> next_inner_crossing(const Helix& helix);

}  // namespace driftline::sim::tracker
