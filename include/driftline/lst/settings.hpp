#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "driftline/setting.hpp"

namespace driftline::lst {

enum class Cleaning : std::uint8_t {
  standard,  ///< "default": greedy by quality, and only accepted candidates veto.
  cms_2025,  ///< "cms-2025": the final stage of CMS's LST in June 2025.
};

/// describe() gives each field's range, unit and meaning; so does docs/lst-settings.md.
struct Settings {
  float field = 3.8F;
  float min_pt = 0.8F;
  float luminous_length = 20;
  float max_impact = 0.3F;
  float displaced_radius = 45;
  float displaced_length = 60;
  float displaced_impact = 5;

  float layer_material = 0.035F;
  float gap_material = 0.0005F;
  float pixel_material = 0.04F;
  float alignment = 0.006F;
  float resolution_scale = 1.15F;
  float seed_error_scale = 1.3F;

  float mini_doublet_sigmas = 1.5F;
  float pointing_sigmas = 2.5F;
  float segment_sigmas = 3;
  float triplet_sigmas = 3.5F;
  float quintuplet_sigmas = 5;
  float seed_sigmas = 4;
  float max_chi2 = 6;
  float growth_sigmas = 4.5F;
  float growth_odds = 10;

  float triplet_score_margin = 0;
  float quintuplet_score_margin = 0;
  float seeded_score_margin = 0;
  float track_score_margin = 0;

  int max_mini_doublets_per_hit = 8;
  int max_mini_doublets_per_module = 1024;
  int max_segments_per_mini_doublet = 32;
  int max_triplets_per_segment = 4;
  int max_triplets_per_mini_doublet = 12;
  int max_quintuplets_per_triplet = 4;
  int max_seeds_per_chain = 4;

  int duplicate_seed_hits = 3;
  int duplicate_quintuplet_hits = 7;
  int duplicate_seeded_quintuplet_hits = 2;
  int duplicate_seeded_triplet_hits = 2;
  bool clean_seeds = true;
  bool triplet_seeds = false;

  Cleaning cleaning = Cleaning::standard;
  float max_shared_fraction = 0.45F;
  int max_shared_pixel_hits = 0;
  float same_track_sigmas = 3;
  float hit_worth = 0.3F;

  float cms_window = 0.1F;
  float cms_wide_cone = 0.02F;
  float cms_narrow_cone = 1e-3F;
  float cms_seed_cone = 1e-5F;
  float cms_emitted_seed_cone = 1e-6F;
  float cms_near_embedding = 0.1F;
  float cms_far_embedding = 1;
  int cms_shared_hits = 5;
  float cms_working_point_scale = 1;

  NumberSet seed_iterations = NumberSet::of({4, 22});  ///< CMS's quadruplets and high-pT triplets.
  bool skip_bad_seeds = false;

  float energy_loss = 0.05F;
  bool pixel_hits = true;
  float pixel_across_error = 0.0009F;
  float pixel_along_error = 0.002F;
  float pixel_barrel_length = 22.5F;
  int max_cluster_size = 16;
  int scored_shared_pixel_hits = 1;
  bool join_kinks = true;
  float seed_score_margin = 0;
  float kink_score_margin = 0;

  bool seeds_first = true;
  int max_mini_doublets_per_event = 350'000;
  float max_triplet_impact = 1e4;

  /// "default", or "prompt", which gives up displaced tracks. Throws InputError for any other name.
  static Settings preset(std::string_view name);
};

/// The fields of `settings`, for assign() and to_toml().
std::vector<Setting> describe(Settings& settings);

/// Throws InputError for a field out of its range.
void check(Settings settings);

}  // namespace driftline::lst
