#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driftline/tpc/calibration.hpp"
#include "driftline/tpc/settings.hpp"
#include "tpc/neural/setup.hpp"
#include "tpc/rules/charge.hpp"
#include "tpc/rules/thresholds.hpp"

namespace driftline::tpc {

/// A value for every pad, stored only for the sectors in which some pad differs from the rest.
struct PadMap {
  float usual;
  std::vector<std::vector<float>> sectors;

  [[nodiscard]] float at(int sector, int pad_in_sector) const {
    return sectors[sector].empty() ? usual : sectors[sector][pad_in_sector];
  }
};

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
};

/// Why there is no such pad, if there is none.
std::optional<std::string> why_missing(const Geometry& geometry, const Pad& pad);

}  // namespace driftline::tpc
