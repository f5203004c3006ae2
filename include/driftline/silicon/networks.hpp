#pragma once

#include <array>
#include <string_view>

#include "driftline/nn/network.hpp"

namespace driftline::silicon {

/// Each has one output, a logit. Their inputs say how well hits agree with a track, and name no part of a detector.
struct Networks {
  nn::Network seed_classifier;   ///< Whether three hits are one particle's.
  nn::Network track_classifier;  ///< Whether most of a candidate's are.
  nn::Network hit_classifier;    ///< Whether a hit near a track is its own.

  /// Those of models/silicon, which the build embeds.
  static Networks shipped();
};

/// A network, and the name of its file without ".onnx".
struct NetworkRole {
  std::string_view name;
  nn::Network Networks::* network;
};

inline constexpr std::array<NetworkRole, 3> network_roles{{{"seed_classifier", &Networks::seed_classifier},
                                                           {"track_classifier", &Networks::track_classifier},
                                                           {"hit_classifier", &Networks::hit_classifier}}};

}  // namespace driftline::silicon
