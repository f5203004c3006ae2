#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "driftline/tpc/networks.hpp"
#include "tpc/neural/class_cut.hpp"
#include "tpc/neural/ready_network.hpp"

namespace driftline::tpc {

/// Holds only the networks that the settings put to use.
struct NeuralSetup {
  /// Throws InputError for a network that does not fit the settings.
  NeuralSetup(const Geometry& geometry, const Settings& settings, const Networks& networks);

  bool has_networks;
  WindowShape shape;
  ClassCut cut;
  std::optional<ReadyNetwork> classifier;
  std::optional<ReadyNetwork> regressor;
  std::optional<ReadyNetwork> pair_regressor;
  std::string description;
  std::vector<std::string> warnings;
  std::map<std::string, std::pair<double, double>> learned;  ///< As in Summary.
};

}  // namespace driftline::tpc
