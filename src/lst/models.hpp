#pragma once

#include <array>
#include <optional>

#include "core/scalar_lane.hpp"
#include "driftline/lst/networks.hpp"
#include "driftline/lst/settings.hpp"

namespace driftline::lst {

/// A value for each bin of |eta|. The last bin takes all that lies beyond.
struct WorkingPoints {
  std::array<float, eta_bins> values;

  [[nodiscard]] DRIFTLINE_RULE float at(float eta) const {
    const float bin = (eta < 0 ? -eta : eta) / eta_bin_width;
    return values[bin < eta_bins ? static_cast<std::size_t>(bin) : eta_bins - 1];
  }
};

struct Classifier {
  std::optional<nn::Network> network;
  WorkingPoints loose;
  WorkingPoints tight;
};

/// The networks, checked against what the finder feeds them, with the settings' margins in their working points.
struct Models {
  Models(const Networks& networks, const Settings& settings);

  Classifier triplet;
  Classifier quintuplet;
  Classifier seeded;
  Classifier track;
  nn::Network quintuplet_embedding;  ///< These three are set only for cms-2025 cleaning.
  nn::Network seed_embedding;
  WorkingPoints seed_distances{};
};

}  // namespace driftline::lst
