#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "driftline/nn/network.hpp"

namespace driftline::lst {

inline constexpr std::size_t classifier_inputs = 22;
inline constexpr std::size_t added_track_inputs = 10;
inline constexpr std::size_t embedding_inputs = 10;
inline constexpr std::size_t embedding_size = 6;
inline constexpr std::size_t eta_bins = 10;
inline constexpr float eta_bin_width = 0.25F;

// The networks' inputs, in their order. docs/lst-derivations.md defines them.

/// Of the T3, T5 and pT3 classifiers.
inline constexpr std::array<std::string_view, classifier_inputs> chain_input_names{"log_chi2_across",
                                                                                   "log_chi2_along",
                                                                                   "log_chi2_slope",
                                                                                   "log_chi2_seed_position",
                                                                                   "log_chi2_seed_momentum",
                                                                                   "log_cot",
                                                                                   "abs_curvature",
                                                                                   "log_d0_significance",
                                                                                   "log_d0",
                                                                                   "log_z0",
                                                                                   "log_curvature_variance",
                                                                                   "log_z0_variance",
                                                                                   "first_radius",
                                                                                   "first_abs_z",
                                                                                   "last_radius",
                                                                                   "last_abs_z",
                                                                                   "first_crowding",
                                                                                   "later_crowding",
                                                                                   "chain_length",
                                                                                   "seed_is_quad",
                                                                                   "log_seed_d0",
                                                                                   "log_seed_curvature_variance"};

/// Of the track classifier.
inline constexpr std::array<std::string_view, classifier_inputs> track_input_names{"log_chi2_across",
                                                                                   "log_chi2_along",
                                                                                   "log_chi2_slope",
                                                                                   "log_chi2_seed_position",
                                                                                   "log_chi2_seed_momentum",
                                                                                   "log_cot",
                                                                                   "log_curvature",
                                                                                   "log_d0_significance",
                                                                                   "log_d0",
                                                                                   "log_z0",
                                                                                   "outer_hits",
                                                                                   "layer_count",
                                                                                   "lone_hits",
                                                                                   "first_radius",
                                                                                   "first_abs_z",
                                                                                   "holes_before",
                                                                                   "holes_between",
                                                                                   "holes_after",
                                                                                   "mean_crowding",
                                                                                   "chain_length",
                                                                                   "chain_score",
                                                                                   "extra_seed_hits"};

/// A track classifier whose metadata has the "input_version" 2 takes these after them.
inline constexpr std::array<std::string_view, added_track_inputs> added_track_input_names{
    "pixel_hits",  "log_worst_chi2", "hit_evidence", "log_curvature_variance", "log_z0_variance",
    "last_radius", "last_abs_z",     "log_seed_d0",  "log_seed_disagreement",  "pointing_modules"};

/// Of the classifier of bare seeds.
inline constexpr std::array<std::string_view, classifier_inputs> bare_seed_input_names{"log_chi2_across",
                                                                                       "log_chi2_along",
                                                                                       "pixel_hits",
                                                                                       "log_distance_to_taken",
                                                                                       "log_cot",
                                                                                       "log_curvature",
                                                                                       "log_d0_significance",
                                                                                       "signed_d0",
                                                                                       "log_z0",
                                                                                       "log_stated_d0_significance",
                                                                                       "signed_turn_to_taken",
                                                                                       "log_curvature_variance",
                                                                                       "log_d0_variance",
                                                                                       "log_z0_variance",
                                                                                       "log_stated_disagreement",
                                                                                       "log_stated_z_miss",
                                                                                       "log_stated_pt_error",
                                                                                       "shared_hits",
                                                                                       "last_radius",
                                                                                       "last_abs_z",
                                                                                       "signed_azimuth_shift",
                                                                                       "neighbours"};

/// Of the classifier of kinks.
inline constexpr std::array<std::string_view, classifier_inputs> kink_input_names{"signed_miss_across",
                                                                                  "log_miss_along",
                                                                                  "log_turn",
                                                                                  "log_rise",
                                                                                  "log_kick",
                                                                                  "curvature_change",
                                                                                  "log_curvature_pull",
                                                                                  "log_inner_curvature",
                                                                                  "log_outer_curvature",
                                                                                  "log_cot",
                                                                                  "kink_radius",
                                                                                  "path_before",
                                                                                  "path_after",
                                                                                  "inner_hits",
                                                                                  "outer_hits",
                                                                                  "dropped_modules",
                                                                                  "inner_score",
                                                                                  "outer_score",
                                                                                  "outer_holes_before",
                                                                                  "signed_inner_d0",
                                                                                  "log_outer_z0_variance",
                                                                                  "first_crowding"};

/// Of the T5 and pLS embeddings.
inline constexpr std::array<std::string_view, embedding_inputs> embedding_input_names{"helix_eta",
                                                                                      "cos_phi",
                                                                                      "sin_phi",
                                                                                      "scaled_curvature",
                                                                                      "scaled_z0",
                                                                                      "squashed_d0",
                                                                                      "log_curvature_variance",
                                                                                      "log_phi_variance",
                                                                                      "log_cot_variance",
                                                                                      "log_z0_variance"};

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
  std::optional<nn::Network> bare_seed;
  std::optional<nn::Network> kink;  ///< Without it, parts are joined if they nearly meet at a small angle.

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
  /// A folder may lack these.
  static constexpr std::array<File, 2> optional_files{
      {{"pls_classifier.onnx", &Networks::bare_seed}, {"kink_classifier.onnx", &Networks::kink}}};
  static constexpr std::array<File, 8> all_files{files[0], files[1], files[2],          files[3],
                                                 files[4], files[5], optional_files[0], optional_files[1]};
};

}  // namespace driftline::lst
