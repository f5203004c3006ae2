#pragma once

#include "driftline/silicon/track_finder.hpp"
#include "silicon/detector/sheets.hpp"
#include "silicon/plan.hpp"
#include "silicon/rules/detector_view.hpp"

namespace driftline::silicon {

/// What a finder was given, checked, and the tables that follow from it.
class Setup {
 public:
  Setup(Geometry own_geometry, const Settings& own_settings, Networks own_networks, Conditions own_conditions);
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;

  Geometry geometry;
  Conditions conditions;
  Settings settings;
  Networks networks;
  Layout layout;
  DetectorView detector{};

 private:
  void list_modules();
  void shape_cells();
  tracking::FieldGrid field_grid();

  Plan plan_;
  std::vector<ModuleRow> modules_;
  std::vector<Sensor<float>> sensors_;
  std::vector<LayerCells> cells_;
  std::vector<tracking::Field<float>> field_nodes_;
};

}  // namespace driftline::silicon
