#pragma once

#include <array>

#include "core/scalar_lane.hpp"
#include "driftline/lst/networks.hpp"

namespace driftline::lst {

/// In the order of Networks::all_files.
enum class NetworkRole : std::uint8_t {
  triplet,
  quintuplet,
  seeded,
  track,
  quintuplet_embedding,
  seed_embedding,
  bare_seed,
  kink
};

/// A value for each bin of |eta|. The last bin takes all that lies beyond.
struct WorkingPoints {
  std::array<float, eta_bins> values;

  [[nodiscard]] DRIFTLINE_RULE float at(float eta) const {
    const float bin = (eta < 0 ? -eta : eta) / eta_bin_width;
    return values[bin < eta_bins ? static_cast<std::size_t>(bin) : eta_bins - 1];
  }
};

/// A classifier's least scores. The seed embedding has its distances in `loose`.
struct Thresholds {
  WorkingPoints loose;
  WorkingPoints tight;
  float loosest;  ///< In any bin, which spares most chains their eta.
};

}  // namespace driftline::lst
