#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "driftline/setting.hpp"

namespace driftline::tpc {

inline constexpr int max_window_times = 16;

/// The values 0 and 1 are those of O2's cfEdgeTwoPads.
enum class EdgeRule : std::int8_t {
  o2_2024 = -1,  ///< Peaks on the two outermost pads are flagged, and their centre may not move inwards.
  one_pad = 0,   ///< Peaks on the outermost pad are flagged, and no centre is corrected.
  two_pads = 1,  ///< As o2_2024, but a peak on the second pad only if the outermost one holds charge.
};

/// These matter only to a finder that has networks, or is asked for their windows.
struct NeuralSettings {
  int window_rows = 3;
  int window_pads = 3;
  int window_times = 3;
  bool index_data = true;
  float boundary_value = -1;
  float class_threshold = 0.5;
  bool logits = true;
  bool classify = true;
  bool centre_of_gravity = false;
  bool suppress_noise = true;
  bool share_charges = false;
  bool flags_from_sharing = true;
  int batch_size = 1;
  bool class_scores = false;

  /// How many a network must take.
  [[nodiscard]] int inputs() const {
    return (2 * window_rows + 1) * (2 * window_pads + 1) * (2 * window_times + 1) + (index_data ? 3 : 0);
  }
};

/// describe() gives each field's range, unit, meaning and name in O2; so does docs/tpc-settings.md.
struct Settings {
  float pedestal = 0;
  float threshold = 0;
  float charge_scale = 1;

  int q_max_cutoff = 3;
  int valley_depth = 10;
  int valley_relative_depth = 76;
  int inner_threshold = 0;
  int q_tot_cutoff = 5;
  int q_max_cutoff_single_time = 0;
  int q_max_cutoff_single_pad = 0;
  int min_split_cells = 1;
  float time_shift = 0;
  EdgeRule edge_rule = EdgeRule::two_pads;

  bool disable_noisy_pad_filter = false;
  int noisy_hits_per_1000_bins = 500;
  int noisy_run_length = 200;
  int noisy_saturation = 700;
  bool noisy_first_fragment_only = true;
  bool noisy_blind_spots = false;
  int fragment_length = 1000;
  int last_time_bin = -1;

  NeuralSettings neural;

  int cut_time_bin = 0;
  bool hip_tail_filter = false;
  int hip_tail_minimum = 1023;
  int hip_tail_threshold = 100;
  float hip_tail_alpha = 0.5;
  int rebin_time = 1;

  /// "default"; "o2-2024": O2 of October 2024 exactly; or "o2-2026": O2's defaults of June 2026. Throws InputError for
  /// any other name.
  static Settings preset(std::string_view name);
};

/// The fields of `settings`, for assign() and to_toml().
std::vector<Setting> describe(Settings& settings);

/// Throws InputError for a field out of its range.
void check(Settings settings);

}  // namespace driftline::tpc
