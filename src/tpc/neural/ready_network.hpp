#pragma once

#include <memory>
#include <optional>
#include <string>

#include "driftline/nn/model.hpp"
#include "tpc/neural/fused_network.hpp"

namespace driftline::tpc {

/// A network on one of the two paths.
struct ReadyNetwork {
  std::optional<FusedNetwork> fused;
  std::shared_ptr<const nn::Runner> runner;
  int outputs;
  std::string warning;  ///< If it was meant for the fused path and does not suit it.
};

struct Role {
  std::string_view name;
  bool (*allows)(std::size_t outputs);
  std::string_view allowed;
};

/// Throws InputError for a network that does not fit the role or the settings, or that no path can run.
ReadyNetwork prepare(const nn::Model& model, const Role& role, const Geometry& geometry, const Settings& settings);

}  // namespace driftline::tpc
