#pragma once

#include "core/index_map.hpp"
#include "driftline/lst/settings.hpp"
#include "lst/rules/azimuth_cut.hpp"
#include "lst/rules/working_points.hpp"
#include "tracking/detector/field_grid.hpp"
#include "tracking/fit/material_effects.hpp"

namespace driftline::lst {

/// A module as the finder reads it. Its surface is the anchors' sensor.
template <class F>
struct ModuleFrame : Surface<F> {
  F step;                ///< From the anchor's sensor to the partner's, along the normal.
  F along_reach;         ///< Half of both cell lengths together.
  F pair_error;          ///< Of the distance across the strips between two hits.
  F across_variance[2];  ///< Of an anchor and of a partner.
  F along_variance[2];
};

/// The inner tracker's material for seeds of one eta.
template <class F>
struct PixelMaterial {
  static constexpr float eta_bin_width = 0.1F;
  static constexpr int eta_bins = 50;

  MaterialOf<F> first_on_disk;  ///< The gaps of these two lie before the hit.
  MaterialOf<F> first_in_barrel;
  MaterialOf<F> inner;
  MaterialOf<F> last;
};

/// All that is the same for every event, in the host's memory or a GPU's.
struct DetectorView {
  Settings settings;
  float pt_per_radius;  ///< In GeV/cm at the origin, and positive whatever the field's sign.
  Cuts cuts;
  Cuts displaced_cuts;
  AzimuthUnits azimuth_units;
  IndexMap::View sensors;  ///< From Sensor::id to SensorId.
  Column<ModuleId, const ModuleFrame<float>> frames;
  Column<ModuleId, const LayerId> layer_of;
  /// Whether the wider cuts apply to its mini-doublets, and to the segments that start there.
  Column<ModuleId, const std::uint8_t> sees_displaced;
  Column<LayerId, const Layer> layers;
  Groups<ModuleId, const Range<ModuleId>> successors;
  Column<Place, const Thresholds> thresholds;  ///< By NetworkRole.
  FitModel model;
  FieldGrid field;
  Column<ModuleId, const Surroundings<float>> module_surroundings;
  Column<Place, const PixelMaterial<float>> pixel_materials;
  float innermost_radius;  ///< Of any module.
  float steepest_cot;      ///< A seed beyond it passes inside every module.
  float inner_gap;         ///< The inner tracker, spread evenly, for a track without a seed.

  template <class L>
  [[nodiscard]] DRIFTLINE_RULE auto pixel_materials_at(const L::F& cot) const {
    using Binned = PixelMaterial<float>;
    constexpr float last = Binned::eta_bins - 1;
    const auto bin = magnitude(eta_of(cot)) / Binned::eta_bin_width;
    const auto bins = L::each(where(bin < last, bin, typename L::F(last)));
    typename L::template Each<const Binned*> materials;
    for (int lane = 0; lane < L::count; ++lane) materials[lane] = &pixel_materials[Place{truncate_to_int(bins[lane])}];
    return materials;
  }

  [[nodiscard]] DRIFTLINE_RULE const Cuts& cuts_from(ModuleId module) const {
    return sees_displaced[module] != 0 ? displaced_cuts : cuts;
  }
  [[nodiscard]] DRIFTLINE_RULE const Thresholds& thresholds_of(NetworkRole role) const {
    return thresholds[Place{static_cast<int>(role)}];
  }
};

}  // namespace driftline::lst
