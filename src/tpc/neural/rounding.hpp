#pragma once

// A unit's weights share one 16-bit step, so a huge one drowns the rest. Folding the standardisation of inputs into the
// first layer makes such weights, on the inputs that never varied in training.

#include "tpc/neural/fused_network.hpp"

namespace driftline::tpc {

/// Whether `fused` gives the outputs of `network`, well within a packed unit, on a fixed set of made-up peaks.
/// Outputs that are `log_odds` need only give their probability within a hundredth.
bool follows(const FusedNetwork& fused, const nn::Network& network, const WindowShape& shape, const Geometry& geometry,
             bool log_odds);

/// The same network for windows whose centre is 1, with the weights of that cell moved into the biases.
nn::Network with_centre_folded(nn::Network network, const WindowShape& shape);

}  // namespace driftline::tpc
