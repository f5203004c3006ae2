#pragma once

#include <optional>

#include "driftline/tracking/field_map.hpp"
#include "driftline/tracking/material.hpp"

namespace driftline::lst {

using tracking::FieldMap;
using tracking::FieldPoint;
using tracking::Material;
using tracking::MaterialRegion;

// Among a Material's layers, these stand for the inner tracker. Their regions go by a seed's eta.
inline constexpr int first_pixel_disk = -3;    ///< At a seed's first hit and before it, if that is on a disk,
inline constexpr int first_pixel_barrel = -2;  ///< or in the barrel. Their gaps lie before the hit.
inline constexpr int inner_pixel_layers = -1;  ///< At its middle hits, and between any two.
inline constexpr int last_pixel_layer = 0;     ///< At its last, and from there to the outer tracker.

/// What a track meets in a Geometry.
struct Conditions {
  std::optional<FieldMap> field_map;  ///< Without one, Settings::field is uniform.
  /// What it does not cover has the material of the settings, so an empty one is uniform. Without one, a geometry with
  /// the layers of shipped_material() has that, scaled as the settings differ from their defaults.
  std::optional<Material> material;
};

/// That of models/lst, which the build embeds.
Material shipped_material();

}  // namespace driftline::lst
