#include "checks.hpp"
#include "driftline/lst/candidate.hpp"
#include "driftline/lst/event.hpp"
#include "driftline/lst/geometry.hpp"
#include "driftline/lst/networks.hpp"
#include "driftline/lst/objects.hpp"
#include "driftline/lst/settings.hpp"
#include "driftline/lst/track_finder.hpp"

namespace released {

AGGREGATE(lst::ModuleHits, FIELD(module, std::uint32_t), FIELD(layer, int), FIELD(hits, std::array<std::int32_t, 2>));
AGGREGATE(lst::Candidate, FIELD(type, lst::CandidateType), FIELD(built_as, lst::ChainKind), FIELD(index, std::int32_t),
          FIELD(constituents, std::array<std::int32_t, 2>), FIELD(seed, std::int32_t),
          FIELD(modules, std::vector<lst::ModuleHits>), FIELD(centre_x, float), FIELD(centre_y, float),
          FIELD(radius, float), FIELD(charge, int), FIELD(pt, float), FIELD(eta, float), FIELD(phi, float),
          FIELD(d0, float), FIELD(z0, float), FIELD(pt_error, float), FIELD(eta_error, float), FIELD(phi_error, float),
          FIELD(d0_error, float), FIELD(z0_error, float), FIELD(chi2, float), FIELD(degrees_of_freedom, int));
AGGREGATE(lst::SeedHit, FIELD(index, std::int32_t), FIELD(is_outer, bool));
AGGREGATE(lst::Seed, FIELD(iteration, std::uint32_t), FIELD(charge, int), FIELD(momentum, lst::Vector3<float>),
          FIELD(dxy, float), FIELD(dz, float), FIELD(pt_error, float), FIELD(eta_error, float),
          FIELD(last_position, lst::Vector3<float>), FIELD(last_momentum, lst::Vector3<float>), FIELD(hit_count, int),
          FIELD(hits, std::array<lst::SeedHit, 4>));
AGGREGATE(lst::EventView, FIELD(sensor, std::span<const std::uint32_t>), FIELD(x, std::span<const float>),
          FIELD(y, std::span<const float>), FIELD(z, std::span<const float>), FIELD(seeds, std::span<const lst::Seed>));
AGGREGATE(lst::EventId, FIELD(run, std::uint32_t), FIELD(lumi, std::uint32_t), FIELD(event, std::uint64_t));
AGGREGATE(lst::Event, FIELD(id, lst::EventId), FIELD(sensor, std::vector<std::uint32_t>), FIELD(x, std::vector<float>),
          FIELD(y, std::vector<float>), FIELD(z, std::vector<float>), FIELD(seeds, std::vector<lst::Seed>));
AGGREGATE(lst::Vector3<float>, FIELD(x, float), FIELD(y, float), FIELD(z, float));
AGGREGATE(lst::Sensor, FIELD(id, std::uint32_t), FIELD(pitch, float), FIELD(cell_length, float));
AGGREGATE(lst::Module, FIELD(id, std::uint32_t), FIELD(layer, int), FIELD(centre, lst::Vector3<float>),
          FIELD(across, lst::Vector3<float>), FIELD(along, lst::Vector3<float>), FIELD(width, float),
          FIELD(length, float), FIELD(gap, float), FIELD(sensors, std::array<lst::Sensor, 2>));
AGGREGATE(lst::Networks::File, FIELD(name, std::string_view),
          FIELD(network, std::optional<nn::Network> lst::Networks::*));
AGGREGATE(lst::Networks, FIELD(triplet, std::optional<nn::Network>), FIELD(quintuplet, std::optional<nn::Network>),
          FIELD(seeded, std::optional<nn::Network>), FIELD(track, std::optional<nn::Network>),
          FIELD(quintuplet_embedding, std::optional<nn::Network>), FIELD(seed_embedding, std::optional<nn::Network>));
AGGREGATE(lst::MiniDoublet, FIELD(module, std::int32_t), FIELD(hits, std::array<std::int32_t, 2>));
AGGREGATE(lst::Chord<float>, FIELD(x, float), FIELD(y, float), FIELD(length, float), FIELD(cot, float),
          FIELD(curvature, float), FIELD(direction_variance, float), FIELD(cot_variance, float),
          FIELD(curvature_variance, float));
AGGREGATE(lst::Segment, FIELD(inner, std::int32_t), FIELD(outer, std::int32_t), FIELD(chord, lst::Chord<float>),
          FIELD(cost, float));
AGGREGATE(lst::Fit<float>, FIELD(curvature, float), FIELD(cos_phi, float), FIELD(sin_phi, float), FIELD(cot, float),
          FIELD(d0, float), FIELD(z0, float), FIELD(curvature_variance, float), FIELD(phi_variance, float),
          FIELD(cot_variance, float), FIELD(d0_variance, float), FIELD(z0_variance, float), FIELD(chi2_across, float),
          FIELD(chi2_along, float), FIELD(chi2_slope, float), FIELD(chi2_seed_position, float),
          FIELD(chi2_seed_momentum, float));
AGGREGATE(lst::Chain, FIELD(constituents, std::array<std::int32_t, 2>), FIELD(seed, std::int32_t), FIELD(length, int),
          FIELD(mini_doublets, std::array<std::int32_t, lst::max_chain_length>), FIELD(fit, lst::Fit<float>),
          FIELD(score, float), FIELD(tight, bool), FIELD(duplicate, bool));
AGGREGATE(lst::Track, FIELD(built_as, lst::ChainKind), FIELD(index, std::int32_t), FIELD(seed, std::int32_t),
          FIELD(crossings, std::vector<lst::Crossing>), FIELD(hit_count, int), FIELD(holes, std::array<int, 3>),
          FIELD(fit, lst::Fit<float>), FIELD(score, float), FIELD(passed, bool));
AGGREGATE(lst::Objects, FIELD(mini_doublets, std::vector<lst::MiniDoublet>), FIELD(segments, std::vector<lst::Segment>),
          FIELD(triplets, std::vector<lst::Chain>), FIELD(quintuplets, std::vector<lst::Chain>),
          FIELD(seeds, std::vector<lst::Chain>), FIELD(seeded_quintuplets, std::vector<lst::Chain>),
          FIELD(seeded_triplets, std::vector<lst::Chain>), FIELD(tracks, std::vector<lst::Track>),
          FIELD(input_seeds, std::vector<std::int32_t>));
AGGREGATE(lst::Direction, FIELD(eta, float), FIELD(phi, float));
AGGREGATE(lst::Settings, FIELD(field, float), FIELD(min_pt, float), FIELD(luminous_length, float),
          FIELD(max_impact, float), FIELD(displaced_radius, float), FIELD(displaced_length, float),
          FIELD(displaced_impact, float), FIELD(layer_material, float), FIELD(gap_material, float),
          FIELD(pixel_material, float), FIELD(alignment, float), FIELD(resolution_scale, float),
          FIELD(seed_error_scale, float), FIELD(mini_doublet_sigmas, float), FIELD(pointing_sigmas, float),
          FIELD(segment_sigmas, float), FIELD(triplet_sigmas, float), FIELD(quintuplet_sigmas, float),
          FIELD(seed_sigmas, float), FIELD(max_chi2, float), FIELD(growth_sigmas, float), FIELD(growth_odds, float),
          FIELD(triplet_score_margin, float), FIELD(quintuplet_score_margin, float), FIELD(seeded_score_margin, float),
          FIELD(track_score_margin, float), FIELD(max_mini_doublets_per_hit, int),
          FIELD(max_mini_doublets_per_module, int), FIELD(max_segments_per_mini_doublet, int),
          FIELD(max_triplets_per_segment, int), FIELD(max_triplets_per_mini_doublet, int),
          FIELD(max_quintuplets_per_triplet, int), FIELD(max_seeds_per_chain, int), FIELD(duplicate_seed_hits, int),
          FIELD(duplicate_quintuplet_hits, int), FIELD(duplicate_seeded_quintuplet_hits, int),
          FIELD(duplicate_seeded_triplet_hits, int), FIELD(clean_seeds, bool), FIELD(triplet_seeds, bool),
          FIELD(cleaning, lst::Cleaning), FIELD(max_shared_fraction, float), FIELD(max_shared_pixel_hits, int),
          FIELD(same_track_sigmas, float), FIELD(hit_worth, float), FIELD(cms_window, float),
          FIELD(cms_wide_cone, float), FIELD(cms_narrow_cone, float), FIELD(cms_seed_cone, float),
          FIELD(cms_emitted_seed_cone, float), FIELD(cms_near_embedding, float), FIELD(cms_far_embedding, float),
          FIELD(cms_shared_hits, int), FIELD(cms_working_point_scale, float));
AGGREGATE(lst::Request, FIELD(objects, bool), FIELD(features, bool), FIELD(stage_times, bool),
          FIELD(progress, Progress));
AGGREGATE(lst::Pruned, FIELD(mini_doublets, std::size_t), FIELD(segments, std::size_t), FIELD(triplets, std::size_t),
          FIELD(quintuplets, std::size_t), FIELD(seeded_chains, std::size_t));
AGGREGATE(lst::Summary, FIELD(events, std::size_t), FIELD(hits, std::size_t),
          FIELD(candidates, std::array<std::size_t, lst::candidate_types.size()>), FIELD(pruned, lst::Pruned));
AGGREGATE(lst::Features, FIELD(classifier, std::array<float, lst::classifier_inputs>),
          FIELD(embedding, std::array<float, lst::embedding_inputs>), FIELD(direction, lst::Direction));
AGGREGATE(lst::Result, FIELD(candidates, std::vector<lst::Candidate>), FIELD(summary, lst::Summary),
          FIELD(objects, lst::Objects),
          FIELD(chain_features, std::array<std::vector<lst::Features>, lst::chain_kinds.size()>),
          FIELD(track_features, std::vector<lst::Features>), FIELD(stage_times, std::vector<StageTime>));

}  // namespace released
