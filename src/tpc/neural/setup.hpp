#pragma once

#include <memory>
#include <optional>
#include <string>

#include "driftline/tpc/networks.hpp"
#include "tpc/neural/fused_network.hpp"

namespace driftline::tpc {

/// A network on one of the two paths.
struct ReadyNetwork {
  std::optional<FusedNetwork> fused;
  std::shared_ptr<const nn::Runner> runner;
  int outputs;
};

/// Holds only the networks that the settings put to use.
struct NeuralSetup {
  /// Throws InputError for a network that does not fit the settings.
  NeuralSetup(const NeuralSettings& settings, const Networks& networks);

  bool has_networks;
  WindowShape shape;
  float threshold;  ///< On the classifier's own output.
  std::optional<ReadyNetwork> classifier;
  std::optional<ReadyNetwork> regressor;
  std::optional<ReadyNetwork> pair_regressor;
  std::string description;
};

}  // namespace driftline::tpc
