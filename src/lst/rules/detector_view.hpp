#pragma once

#include "core/index_map.hpp"
#include "driftline/lst/settings.hpp"
#include "lst/rules/cuts.hpp"
#include "lst/rules/working_points.hpp"
#include "tracking/detector/field_grid.hpp"
#include "tracking/fit/material_effects.hpp"

namespace driftline::lst {

/// A module as the finder reads it. Its surface is the anchors' sensor.
struct ModuleFrame : Surface {
  float step;                ///< From the anchor's sensor to the partner's, along the normal.
  float along_reach;         ///< Half of both cell lengths together.
  float pair_error;          ///< Of the distance across the strips between two hits.
  float across_variance[2];  ///< Of an anchor and of a partner.
  float along_variance[2];
};

/// Whether the wider cuts apply to the mini-doublets in a module, and to the segments that start there.
DRIFTLINE_RULE bool sees_displaced(const ModuleFrame& frame, const Settings& settings) {
  return transverse(frame.centre) >= settings.displaced_radius;
}

/// The inner tracker's material for seeds of one eta.
struct PixelMaterial {
  static constexpr float eta_bin_width = 0.1F;
  static constexpr int eta_bins = 50;

  RegionMaterial first_on_disk;  ///< The gaps of these two lie before the hit.
  RegionMaterial first_in_barrel;
  RegionMaterial inner;
  RegionMaterial last;
};

/// All that is the same for every event, in the host's memory or a GPU's.
struct DetectorView {
  Settings settings;
  float pt_per_radius;  ///< In GeV/cm at the origin, and positive whatever the field's sign.
  Cuts cuts;
  Cuts displaced_cuts;
  IndexMap::View sensors;  ///< From Sensor::id to SensorId.
  Column<ModuleId, const ModuleFrame> frames;
  Column<ModuleId, const LayerId> layer_of;
  Column<LayerId, const Layer> layers;
  Groups<ModuleId, const Range<ModuleId>> successors;
  Column<Place, const Thresholds> thresholds;  ///< By NetworkRole.
  FitModel model;
  FieldGrid field;
  Column<ModuleId, const Surroundings<float>> module_surroundings;
  Column<Place, const PixelMaterial> pixel_materials;
  float innermost_radius;  ///< Of any module.
  float inner_gap;         ///< The inner tracker, spread evenly, for a track without a seed.

  [[nodiscard]] DRIFTLINE_RULE const PixelMaterial& pixel_material_at(float cot) const {
    const float bin = magnitude(eta_of(cot)) / PixelMaterial::eta_bin_width;
    return pixel_materials[Place{bin < PixelMaterial::eta_bins ? truncate_to_int(bin) : PixelMaterial::eta_bins - 1}];
  }

  [[nodiscard]] DRIFTLINE_RULE const Cuts& cuts_from(ModuleId module) const {
    return sees_displaced(frames[module], settings) ? displaced_cuts : cuts;
  }
  [[nodiscard]] DRIFTLINE_RULE const Thresholds& thresholds_of(NetworkRole role) const {
    return thresholds[Place{static_cast<int>(role)}];
  }
};

}  // namespace driftline::lst
