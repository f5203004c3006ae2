#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "driftline/nn/network.hpp"

namespace driftline::lst {

inline constexpr std::size_t classifier_inputs = 22;
inline constexpr std::size_t embedding_inputs = 10;
inline constexpr std::size_t embedding_size = 6;
inline constexpr std::size_t eta_bins = 10;
inline constexpr float eta_bin_width = 0.25F;

/// A classifier gives one logit. Its metadata holds "working_points" and "tight_working_points", one number per bin
/// of |eta|; the seed embedding's holds "working_points". Without a classifier every object within the chi-square cut
/// passes, and is ranked by its chi-square.
struct Networks {
  std::optional<nn::Network> triplet;
  std::optional<nn::Network> quintuplet;
  std::optional<nn::Network> seeded;  ///< For pT3 and pT5.
  std::optional<nn::Network> track;
  std::optional<nn::Network> quintuplet_embedding;
  std::optional<nn::Network> seed_embedding;

  /// Those in models/lst, which the build embeds.
  static Networks shipped();

  struct File {
    std::string_view name;
    std::optional<nn::Network> Networks::* network;
  };
  static constexpr std::array<File, 6> files{{{"t3_classifier.onnx", &Networks::triplet},
                                              {"t5_classifier.onnx", &Networks::quintuplet},
                                              {"pt3_classifier.onnx", &Networks::seeded},
                                              {"track_classifier.onnx", &Networks::track},
                                              {"t5_embedding.onnx", &Networks::quintuplet_embedding},
                                              {"pls_embedding.onnx", &Networks::seed_embedding}}};
};

}  // namespace driftline::lst
