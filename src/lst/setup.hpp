#pragma once

#include <string>
#include <vector>

#include "core/executor.hpp"
#include "driftline/lst/geometry.hpp"
#include "lst/detector/material.hpp"
#include "lst/models.hpp"
#include "lst/rules/detector_view.hpp"
#include "lst/spare_modules.hpp"
#include "tracking/detector/layers.hpp"

namespace driftline::lst {

/// Midway between its sensors.
Surface<float> surface_of(const Module& module);

/// All that is fixed when a finder is made.
class Setup {
 public:
  Setup(Geometry tracker, const Settings& settings, const Networks& networks, const Executor& executor,
        Conditions given = {});
  Setup(const Setup&) = delete;

  Geometry geometry;
  Conditions conditions;
  Layers layers;
  AssumedMaterial material;
  DetectorView detector;  ///< Of the members below.
  Models models;
  std::vector<std::string> warnings;
  mutable SpareModules spare_modules;  ///< Only memory: no result depends on it.

 private:
  void take_field();
  void take_material();
  void connect_modules(const Executor& executor);

  IndexMap sensors_;
  std::vector<ModuleFrame<float>> frames_;
  std::vector<std::uint8_t> sees_displaced_;
  std::vector<Field<float>> field_nodes_;
  std::vector<Surroundings<float>> surroundings_;
  std::vector<PixelMaterial<float>> pixel_materials_;
  std::vector<Range<ModuleId>> successors_;
  std::vector<std::uint32_t> successor_starts_{0};
};

}  // namespace driftline::lst
