#pragma once

#include <array>

#include "driftline/lst/settings.hpp"
#include "lst/rules/working_points.hpp"

namespace driftline::lst {

/// The networks by NetworkRole, checked against what the finder feeds them, with the settings' margins in their working
/// points. One that is missing or not needed has no layers.
struct Models {
  Models(const Networks& given, const Settings& settings);

  [[nodiscard]] const nn::Network& operator[](NetworkRole role) const {
    return networks[static_cast<std::size_t>(role)];
  }
  [[nodiscard]] bool has(NetworkRole role) const { return !(*this)[role].layers.empty(); }

  std::array<nn::Network, Networks::all_files.size()> networks;
  std::array<Thresholds, Networks::all_files.size()> thresholds{};
};

}  // namespace driftline::lst
