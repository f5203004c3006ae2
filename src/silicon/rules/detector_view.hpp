#pragma once

#include "silicon/rules/depletion.hpp"
#include "silicon/rules/hit.hpp"
#include "silicon/rules/pass.hpp"

namespace driftline::silicon {

/// A detector and the plan for searching it, borrowed from a Setup.
struct DetectorView {
  Environment environment;
  Column<LayerId, const Sheet<float>> sheets;  ///< Without the hits' variances.
  Column<LayerId, const LayerCells> cells;
  Rows<CellId> all_cells;
  Rows<VolumeId> volumes;
  Column<ModuleId, const ModuleRow> modules;
  Column<ModuleId, const Sensor<float>> sensors;  ///< For their stated thickness.
  std::span<const Pass> passes;
  bool refines;
  float min_pt;
  float min_track_score;
  float min_hit_score;
  int min_hits;
};

}  // namespace driftline::silicon
