#include <algorithm>
#include <format>

#include "core/idle_settings.hpp"
#include "lst/checks/warnings.hpp"
#include "lst/detector/material.hpp"

namespace driftline::lst {
namespace {

std::vector<Idleness> reasons_for_idleness(const Settings& given, const DetectorView& detector, const Models& models) {
  constexpr float same_field = 0.01F;  // Margin: a result records the map's field as the setting.
  const Settings& settings = detector.settings;
  const bool as_cms = settings.cleaning == Cleaning::cms_2025;
  return {
      {!as_cms,
       "only the cleaning cms-2025 has them",
       {"cms_window", "cms_wide_cone", "cms_narrow_cone", "cms_seed_cone", "cms_emitted_seed_cone",
        "cms_near_embedding", "cms_far_embedding", "cms_shared_hits", "cms_working_point_scale"}},
      {as_cms,
       "the cleaning cms-2025 follows no tracks, and has rules of its own",
       {"growth_sigmas", "growth_odds", "track_score_margin", "max_shared_fraction", "max_shared_pixel_hits",
        "same_track_sigmas", "hit_worth", "join_kinks", "scored_shared_pixel_hits", "seed_score_margin",
        "kink_score_margin", "seeds_first"}},
      {magnitude(given.field / settings.field - 1) > same_field, "there is a field map", {"field"}},
      {!models.has(NetworkRole::bare_seed),
       "there is no pLS classifier",
       {"seed_score_margin", "scored_shared_pixel_hits"}},
      {!models.has(NetworkRole::kink), "there is no kink classifier", {"kink_score_margin"}},
      {!settings.join_kinks, "join_kinks is false", {"kink_score_margin"}},
      {!models.has(NetworkRole::triplet), "there is no T3 classifier", {"triplet_score_margin"}},
      {!models.has(NetworkRole::quintuplet), "there is no T5 classifier", {"quintuplet_score_margin"}},
      {!models.has(NetworkRole::seeded), "there is no pT3 classifier", {"seeded_score_margin"}},
      {!models.has(NetworkRole::track), "there is no track classifier", {"track_score_margin"}},
      {!settings.clean_seeds, "clean_seeds is false", {"duplicate_seed_hits", "max_shared_pixel_hits"}},
      {std::ranges::count(detector.sees_displaced.all(), 1) == 0,
       "no module lies beyond displaced_radius",
       {"displaced_length", "displaced_impact"}},
  };
}

void warn_of_units(const DetectorView& detector, std::vector<std::string>& warnings) {
  // Margins, in cm: the largest silicon trackers reach 120, and no beam pipe is narrower than 1.
  constexpr float largest_radius = 400;
  constexpr float smallest_radius = 2;
  constexpr float widest_gap = 1;         // CMS's are 0.16 to 0.4.
  constexpr float coarsest_pair = 0.03F;  // The error of a pair of hits with a pitch of 0.7 mm.
  float radius = 0;
  int too_wide = 0;
  int too_coarse = 0;
  for (const ModuleFrame<float>& frame : detector.frames.all()) {
    radius = std::max(radius, transverse(frame.centre));
    too_wide += frame.half_width > transverse(frame.centre) / 3 || magnitude(frame.step) > widest_gap ? 1 : 0;
    too_coarse += frame.pair_error > coarsest_pair * detector.settings.resolution_scale ? 1 : 0;
  }
  const int most = detector.frames.rows.bound / 2;
  if (radius > largest_radius || radius < smallest_radius) {
    warnings.push_back(std::format(
        "the geometry reaches a radius of {:.3g} cm, so it seems to be in {}; it and the events must be in cm", radius,
        radius > largest_radius ? "mm" : "m"));
  } else if (too_wide > most || too_coarse > most) {
    warnings.emplace_back(
        "most modules have a width, gap or pitch that is too large for a tracker; the geometry must give them in cm");
  }
}

}  // namespace

std::vector<std::string> warnings_of_setup(Settings given, const DetectorView& detector, const Conditions& conditions,
                                           const Models& models) {
  Settings defaults;
  std::vector<std::string> warnings =
      idle_warnings(changed_among(describe(given), describe(defaults)), reasons_for_idleness(given, detector, models));
  warn_of_units(detector, warnings);
  const auto add = [&](const std::optional<std::string>& warning) {
    if (warning) warnings.push_back(*warning);
  };
  if (conditions.field_map) add(warning_of_size(*conditions.field_map, detector.layers.all()));
  if (conditions.material) add(warning_of_layers(*conditions.material, detector.layers.all()));
  return warnings;
}

}  // namespace driftline::lst
