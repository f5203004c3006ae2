#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driftline/tpc/calibration.hpp"
#include "driftline/tpc/settings.hpp"
#include "tpc/neural/setup.hpp"
#include "tpc/pad_map.hpp"
#include "tpc/rules/charge.hpp"
#include "tpc/rules/thresholds.hpp"

namespace driftline::tpc {

/// All that is fixed when a finder is made, checked and in the form that the back ends read.
struct Setup {
  Setup(Geometry plane, const Settings& chosen, const Calibration& calibration, const Networks& networks = {});

  /// Nothing for a digit that zero suppression removes.
  [[nodiscard]] std::optional<float> corrected_charge(const Cell& cell, float raw) const;

  Geometry geometry;
  Settings settings;
  Readout readout;
  Thresholds thresholds;
  PadMap gains;
  PadMap pedestals;
  NeuralSetup neural;
  int time_margin;  ///< Neither a cluster nor a window depends on a cell further in time from its peak.
  std::size_t clamped_gains;
  std::vector<std::string> idle_settings;
};

/// Why there is no such pad, if there is none.
std::optional<std::string> why_missing(const Geometry& geometry, const Pad& pad);

}  // namespace driftline::tpc
