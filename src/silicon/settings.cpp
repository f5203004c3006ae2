#include "driftline/silicon/settings.hpp"

#include <cmath>
#include <format>

#include "driftline/error.hpp"

namespace driftline::silicon {

Settings Settings::preset(std::string_view name) {
  if (name == "default") return {};
  if (name == "fast") return {.effort = 1};
  if (name == "clean")
    return {.min_pt = 0.5F, .max_impact = 2, .min_hits = 6, .min_track_score = 0.9F, .min_hit_score = 0.5F};
  throw InputError(std::format("there is no preset '{}'; choose default, fast or clean", name));
}

std::vector<Setting> describe(Settings& s) {
  return {
      {s.field, {"field", "", -20, 20, "T", "Along +z, of at least 0.1 either way; with a map, that at the origin"}},
      {s.field_error, {"field_error", "", 0, 0.2, "", "How far the true field may be from that, as a share of it"}},
      {s.min_pt, {"min_pt", "", 0.05, 100, "GeV", "The lowest transverse momentum sought"}},
      {s.luminous_length, {"luminous_length", "", 0, 1000, "mm", "Collisions lie within this of z = 0"}},
      {s.beam_x, {"beam_x", "", -10, 10, "mm", "Where the beam line is"}},
      {s.beam_y, {"beam_y", "", -10, 10, "mm", "Where the beam line is"}},
      {s.beam_width, {"beam_width", "", 0.001, 10, "mm", "The spread of the collisions about it"}},
      {s.max_impact,
       {"max_impact", "", 0, 300, "mm", "The largest impact parameter sought; 2 or less seeks only prompt tracks"}},

      {s.material_per_thickness,
       {"material_per_thickness", "", 0.1, 100, "",
        "A module with its supports and services, in units of its sensor, where the geometry gives no material"}},
      {s.layer_material, {"layer_material", "", 1e-4, 1, "X0", "A module whose thickness is not given either"}},
      {s.beam_pipe_material, {"beam_pipe_material", "", 0, 1, "X0", "All that lies within the first layer"}},
      {s.energy_loss, {"energy_loss", "", 0, 1, "GeV/X0", "The mean loss of a fast pion"}},
      {s.hit_error_u, {"hit_error_u", "", 0, 100, "mm", "For hits that have neither errors nor a module with a pitch"}},
      {s.hit_error_v, {"hit_error_v", "", 0, 100, "mm", "As hit_error_u, along the module's other axis"}},
      {s.cluster_shapes, {"cluster_shapes", "", 0, 1, "", "Compare clusters' sizes with the track's direction"}},

      {s.effort, {"effort", "", 1, 2, "", "2 makes more passes than 1, and then refines every track's hits"}},
      {s.min_hits, {"min_hits", "", 3, 30, "", "Shorter tracks are left out"}},
      {s.min_track_score, {"min_track_score", "", 0.01, 0.999, "", "Less probable tracks are left out"}},
      {s.min_hit_score, {"min_hit_score", "", 0.01, 0.999, "", "The refinement leaves less probable hits off a track"}},
  };
}

void check(Settings settings) {
  for (const Setting& setting : describe(settings)) setting.check();
  constexpr float weakest_field = 0.1F;
  if (std::abs(settings.field) < weakest_field)
    throw InputError(
        std::format("setting field must be at least {} either way, not '{}'", weakest_field, settings.field));
}

}  // namespace driftline::silicon
