#include "driftline/lst/settings.hpp"

#include <array>
#include <cmath>
#include <format>

#include "driftline/error.hpp"

namespace driftline::lst {

Settings Settings::preset(std::string_view name) {
  if (name == "default") return {};
  if (name == "prompt") return {.displaced_radius = 1e4, .max_triplet_impact = 0.5F};
  throw InputError(std::format("there is no preset '{}'; choose default or prompt", name));
}

std::vector<Setting> describe(Settings& s) {
  static constexpr std::array<std::string_view, 2> cleanings{"default", "cms-2025"};
  return {
      {s.field, {"field", "", -20, 20, "T", "Along +z, of at least 0.1 either way; with a map, that at the origin"}},
      {s.min_pt, {"min_pt", "", 0.3, 100, "GeV", "The lowest transverse momentum sought"}},
      {s.luminous_length, {"luminous_length", "", 0, 100, "cm", "Tracks point to within this of z = 0"}},
      {s.max_impact,
       {"max_impact", "", 0, 20, "cm", "The impact parameter allowed at min_pt; stiffer tracks may have more"}},
      {s.displaced_radius,
       {"displaced_radius", "", 0, 1e4, "cm", "From this radius outwards the next two apply instead"}},
      {s.displaced_length, {"displaced_length", "", 0, 300, "cm", "As luminous_length, for displaced tracks"}},
      {s.displaced_impact, {"displaced_impact", "", 0, 20, "cm", "As max_impact, for displaced tracks"}},

      {s.layer_material, {"layer_material", "", 0, 1, "X0", "One module, at normal incidence"}},
      {s.gap_material, {"gap_material", "", 0, 0.1, "X0/cm", "Services between the layers"}},
      {s.pixel_material,
       {"pixel_material", "", 0, 1, "X0", "A seed's last layer and its support; each other has half"}},
      {s.alignment, {"alignment", "", 0.001, 1, "cm", "How well a module's position is known"}},
      {s.resolution_scale, {"resolution_scale", "", 0.5, 10, "", "Hit errors, in units of cell size / sqrt(12)"}},
      {s.seed_error_scale, {"seed_error_scale", "", 0.5, 10, "", "A factor on the errors that seeds state"}},

      {s.mini_doublet_sigmas,
       {"mini_doublet_sigmas", "", 0, 20, "sigma", "Beyond the largest bend between two sensors"}},
      {s.pointing_sigmas, {"pointing_sigmas", "", 0, 20, "sigma", "Beyond the luminous region, for a segment"}},
      {s.segment_sigmas, {"segment_sigmas", "", 0, 20, "sigma", "Between the arcs that two mini-doublets imply"}},
      {s.triplet_sigmas, {"triplet_sigmas", "", 0, 20, "sigma", "Between two segments, before the fit"}},
      {s.quintuplet_sigmas, {"quintuplet_sigmas", "", 0, 20, "sigma", "Between two triplets, before the fit"}},
      {s.seed_sigmas, {"seed_sigmas", "", 0, 20, "sigma", "Between a seed and a T3 or T5, before the fit"}},
      {s.max_chi2, {"max_chi2", "", 0, 1000, "", "Per degree of freedom, for every fit"}},
      {s.growth_sigmas, {"growth_sigmas", "", 0, 20, "sigma", "Between a track and a hit that it gains"}},
      {s.growth_odds,
       {"growth_odds", "", 1e-3, 1e6, "", "That a track left hits in a module, against those there being strays"}},

      {s.triplet_score_margin, {"triplet_score_margin", "", -100, 100, "logit", "Loosens the T3 working points"}},
      {s.quintuplet_score_margin, {"quintuplet_score_margin", "", -100, 100, "logit", "Loosens the T5 working points"}},
      {s.seeded_score_margin,
       {"seeded_score_margin", "", -100, 100, "logit", "Loosens the pT3 and pT5 working points"}},
      {s.track_score_margin,
       {"track_score_margin", "", -100, 100, "logit", "Loosens the working points of grown tracks"}},

      {s.max_mini_doublets_per_hit,
       {"max_mini_doublets_per_hit", "", 1, 1e6, "", "In a dense core, the straightest stay"}},
      {s.max_mini_doublets_per_module,
       {"max_mini_doublets_per_module", "", 1, 1e9, "", "A crowded module's hits share these, but each may keep one"}},
      {s.max_segments_per_mini_doublet,
       {"max_segments_per_mini_doublet", "", 1, 1e6, "", "In a dense core, the best by chi-square stay"}},
      {s.max_triplets_per_segment, {"max_triplets_per_segment", "", 1, 1e6, "", "The same, before the fit"}},
      {s.max_triplets_per_mini_doublet, {"max_triplets_per_mini_doublet", "", 1, 1e6, "", "The same, by score"}},
      {s.max_quintuplets_per_triplet,
       {"max_quintuplets_per_triplet", "", 1, 1e6, "", "The same, by chi-square and score"}},
      {s.max_seeds_per_chain, {"max_seeds_per_chain", "", 1, 1e6, "", "The same, by chi-square"}},

      {s.duplicate_seed_hits, {"duplicate_seed_hits", "", 1, 5, "hits", "Two pLS that share this many are duplicates"}},
      {s.duplicate_quintuplet_hits, {"duplicate_quintuplet_hits", "", 1, 11, "hits", "The same for T5s"}},
      {s.duplicate_seeded_quintuplet_hits,
       {"duplicate_seeded_quintuplet_hits", "", 1, 15, "hits", "The same for pT5s; one seed counts 4"}},
      {s.duplicate_seeded_triplet_hits, {"duplicate_seeded_triplet_hits", "", 1, 11, "hits", "The same for pT3s"}},
      {s.clean_seeds, {"clean_seeds", "", 0, 1, "", "Remove duplicates among the seeds"}},
      {s.triplet_seeds, {"triplet_seeds", "", 0, 1, "", "Also emit bare seeds of three hits"}},

      {s.cleaning, {"cleaning", "", 0, 1, "", "The final stage", cleanings}},
      {s.max_shared_fraction,
       {"max_shared_fraction", "", 0, 1, "", "default: the share of its outer hits that better candidates may hold"}},
      {s.max_shared_pixel_hits,
       {"max_shared_pixel_hits", "", 0, 4, "hits", "default: the same for a bare seed's hits"}},
      {s.same_track_sigmas,
       {"same_track_sigmas", "", 0, 20, "sigma", "default: helices this close in every parameter are one"}},
      {s.hit_worth,
       {"hit_worth", "", 0, 100, "logit", "default: what each hit adds to a track's score in the ranking"}},

      {s.cms_window, {"cms_window", "", 0, 1, "", "cms-2025: the reach in eta and phi of the second T5 pass"}},
      {s.cms_wide_cone,
       {"cms_wide_cone", "", 0, 1, "dR^2", "cms-2025: goes with cms_near_embedding, and with a seed's working point"}},
      {s.cms_narrow_cone,
       {"cms_narrow_cone", "", 0, 1, "dR^2", "cms-2025: goes with cms_far_embedding; also T5 against pT3"}},
      {s.cms_seed_cone, {"cms_seed_cone", "", 0, 1, "dR^2", "cms-2025: pT3 against pT5, and seed against seed"}},
      {s.cms_emitted_seed_cone,
       {"cms_emitted_seed_cone", "", 0, 1, "dR^2", "cms-2025: a seed against an emitted pT5 or pT3"}},
      {s.cms_near_embedding,
       {"cms_near_embedding", "", 0, 100, "d^2", "cms-2025: between T5 embeddings, in the wide cone"}},
      {s.cms_far_embedding,
       {"cms_far_embedding", "", 0, 100, "d^2", "cms-2025: the same in the narrow cone, or with shared hits"}},
      {s.cms_shared_hits, {"cms_shared_hits", "", 1, 11, "hits", "cms-2025: in the second T5 pass"}},
      {s.cms_working_point_scale,
       {"cms_working_point_scale", "", 0, 100, "", "cms-2025: a factor on the seed embedding's working points"}},

      {s.seed_iterations,
       {"seed_iterations", "", 0, NumberSet::largest, "", "The values of see_algo whose seeds are used"}},
      {s.skip_bad_seeds,
       {"skip_bad_seeds", "", 0, 1, "", "Leave out and count seeds with a NaN, instead of refusing the event"}},

      {s.energy_loss, {"energy_loss", "", 0, 1, "GeV/X0", "What a fast particle loses on average"}},
      {s.pixel_hits,
       {"pixel_hits", "", 0, 1, "", "Fit a seed's own hits where the events have them, not its stated helix"}},
      {s.pixel_across_error, {"pixel_across_error", "", 0.0001, 1, "cm", "A pixel hit's, in azimuth"}},
      {s.pixel_along_error, {"pixel_along_error", "", 0.0001, 1, "cm", "The same in z, or in a disk's radius"}},
      {s.pixel_barrel_length, {"pixel_barrel_length", "", 0, 1e4, "cm", "Pixel hits further from z = 0 lie on disks"}},
      {s.max_cluster_size, {"max_cluster_size", "", 1, 65535, "cells", "Wider outer hits are left out and counted"}},
      {s.scored_shared_pixel_hits,
       {"scored_shared_pixel_hits", "", 0, 4, "hits",
        "default: how many more a stiff bare seed may share if its classifier agrees"}},
      {s.join_kinks, {"join_kinks", "", 0, 1, "", "default: make one candidate of the parts before and after a kink"}},
      {s.seed_score_margin, {"seed_score_margin", "", -100, 100, "logit", "Loosens the working points of bare seeds"}},
      {s.kink_score_margin, {"kink_score_margin", "", -100, 100, "logit", "Loosens the working points of kinks"}},

      {s.seeds_first,
       {"seeds_first", "", 0, 1, "",
        "default: follow the seeds first, and build chains only on the hits that they leave"}},
      {s.max_mini_doublets_per_event,
       {"max_mini_doublets_per_event", "", 1, 1e9, "", "Of more than these, chains are built on the straightest"}},
      {s.max_triplet_impact,
       {"max_triplet_impact", "", 0, 1e4, "cm",
        "T3s that miss the beam line by more, beyond their errors, are dropped"}},
  };
}

void check(Settings settings) {
  for (const Setting& setting : describe(settings)) setting.check();
  constexpr float weakest_field = 0.1F;
  if (std::abs(settings.field) < weakest_field)
    throw InputError(
        std::format("setting field must be at least {} either way, not '{}'", weakest_field, settings.field));
}

}  // namespace driftline::lst
