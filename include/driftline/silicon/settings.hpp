#pragma once

#include <string_view>
#include <vector>

#include "driftline/setting.hpp"

namespace driftline::silicon {

/// describe() says what each one means.
struct Settings {
  float field = 2;
  float field_error = 0.003F;
  float min_pt = 0.15F;
  float luminous_length = 200;
  float beam_x = 0;
  float beam_y = 0;
  float beam_width = 0.02F;
  float max_impact = 80;

  float material_per_thickness = 7;
  float layer_material = 0.02F;
  float beam_pipe_material = 0.002F;
  float energy_loss = 0.03F;
  float hit_error_u = 0;
  float hit_error_v = 0;
  bool cluster_shapes = true;

  int effort = 2;
  int min_hits = 4;
  float min_track_score = 0.2F;
  float min_hit_score = 0.15F;

  /// "default", "fast" or "clean". Throws InputError for any other name.
  static Settings preset(std::string_view name);
};

/// The fields of `settings`, for assign() and to_toml().
std::vector<Setting> describe(Settings& settings);

/// Throws InputError for a field out of its range.
void check(Settings settings);

}  // namespace driftline::silicon
