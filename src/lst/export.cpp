#include "lst/export.hpp"

#include "lst/checks/seed_agreement.hpp"
#include "lst/rules/candidate.hpp"
#include "lst/rules/cms.hpp"
#include "lst/rules/features.hpp"

namespace driftline::lst {
namespace {

Candidate candidate_of(const CandidateRow& row, std::span<const Stub> stubs, const Setup& setup) {
  constexpr float least_curvature = 1e-7F;  // Margin: a straight track gets a radius of 100 km rather than none.
  const Fit<float>& fit = row.fit;
  const float radius = 1 / maximum(magnitude(fit.curvature), least_curvature);
  const float pt = setup.detector.pt_per_radius * radius;
  const float centre_leftwards = fit.d0 + (fit.curvature < 0 ? -radius : radius);
  const Direction direction = direction_of(fit);
  const Direction error = direction_error_of(fit);
  Candidate candidate{.type = type_of(row.hit_count, row.seed.exists()),
                      .built_as = row.built_as,
                      .index = row.chain.value,
                      .constituents = row.constituents,
                      .seed = row.seed.value,
                      .centre_x = -centre_leftwards * fit.sin_phi,
                      .centre_y = centre_leftwards * fit.cos_phi,
                      .radius = radius,
                      .charge = (fit.curvature < 0) == (setup.detector.settings.field > 0) ? 1 : -1,
                      .pt = pt,
                      .eta = direction.eta,
                      .phi = direction.phi,
                      .d0 = fit.d0,
                      .z0 = fit.z0,
                      .pt_error = pt * radius * square_root(fit.curvature_variance),
                      .eta_error = error.eta,
                      .phi_error = error.phi,
                      .d0_error = square_root(fit.d0_variance),
                      .z0_error = square_root(fit.z0_variance),
                      .chi2 = chi2_of(fit),
                      .degrees_of_freedom = degrees_of_freedom(row.hit_count, row.module_count, row.seed.exists())};
  candidate.modules.reserve(stubs.size());
  for (const Stub& stub : stubs) {
    const Module& module = setup.geometry.modules()[stub.module.value];
    candidate.modules.push_back({module.id, module.layer, {stub.hits[0].value, stub.hits[1].value}});
  }
  return candidate;
}

/// What `make` gives for each of `sources`.
template <class Sources, class Make>
auto each_of(const Sources& sources, Make make) {
  std::vector<decltype(make(*sources.begin()))> all;
  for (const auto& source : sources) all.push_back(make(source));
  return all;
}

MiniDoublet exported_stub(const Stub& stub) { return {stub.module.value, {stub.hits[0].value, stub.hits[1].value}}; }

std::vector<Chain> exported_chains(const Chains& chains) {
  return each_of(chains.rows(), [&](ChainId id) {
    const ChainParts& parts = chains.parts[id];
    const Grade& grade = chains.grades[id];
    Chain chain{parts.constituents, parts.seed.value, parts.length, {},
                chains.fits[id],    grade.score,      grade.tight,  grade.duplicate};
    std::ranges::transform(parts.mini_doublets, chain.mini_doublets.begin(), &MiniDoubletId::value);
    return chain;
  });
}

Objects objects_of(const EventColumns& event) {
  const auto segment_of = [](const SegmentRow& row) {
    return Segment{row.from.value, row.to.value, row.chord, row.cost};
  };
  const auto track_of = [&](TrackId id) {
    const TrackRow& row = event.tracks[id];
    return Track{row.built_as,  row.chain.value, row.seed.value, each_of(event.track_hits[id], exported_stub),
                 row.hit_count, row.holes,       row.fit,        row.score,
                 row.passed};
  };
  return {.mini_doublets = each_of(event.mini_doublets.all(), exported_stub),
          .segments = each_of(event.segments.all(), segment_of),
          .triplets = exported_chains(event.chains(ChainKind::triplet)),
          .quintuplets = exported_chains(event.chains(ChainKind::quintuplet)),
          .seeds = exported_chains(event.seeds()),
          .seeded_quintuplets = exported_chains(event.chains(ChainKind::seeded_quintuplet)),
          .seeded_triplets = exported_chains(event.chains(ChainKind::seeded_triplet)),
          .tracks = each_of(event.tracks.rows, track_of),
          .input_seeds = each_of(event.input_seed.all(), [](InputSeedId seed) { return seed.value; })};
}

void export_features(const EventColumns& event, Result& result) {
  for (const ChainKind kind : chain_kinds) {
    const Chains& chains = event.chains(kind);
    result.chain_features[static_cast<std::size_t>(kind)] = each_of(chains.rows(), [&](ChainId id) {
      return Features{
          kind == ChainKind::seed ? ClassifierInputs{} : inputs_of(event, chains.parts[id], chains.fits[id]),
          embedding_inputs_of(chains.fits[id]), cone_direction_of(event, chains.parts[id])};
    });
  }
  result.track_features = each_of(event.tracks.rows, [&](TrackId id) {
    return event.tracks[id].passed ? Features{inputs_of(event, event.tracks[id], event.track_hits[id])} : Features{};
  });
}

/// Without the candidates.
Summary summary_of(const EventColumns& event, const EventView& input, const Setup& setup) {
  constexpr std::size_t many_hits = 50;  // Margin: those of four tracks, of which some pair up in any sound event.
  const Tally& tally = event.counts();
  const std::size_t mini_doublets =
      event.mini_doublets_in[Range{event.frames.rows.begin(), event.frames.rows.end()}].size();
  Summary summary{.events = 1,
                  .hits = input.sensor.size(),
                  .pruned = tally.pruned,
                  .seeds = tally.seeds,
                  .checks = {.hits_off_sensor = tally.hits_off_sensor,
                             .hits_on_other_sensor = tally.hits_on_other_sensor,
                             .events_without_pairs = mini_doublets == 0 && input.sensor.size() >= many_hits ? 1U : 0U,
                             .mini_doublets = mini_doublets,
                             .field = event.settings.field},
                  .setup_warnings = setup.warnings};
  summary.seeds.read = input.seeds.size();
  if (summary.seeds.used > 0) check_seeds_against(event.candidates.all(), input.seeds, event, summary.checks);
  return summary;
}

}  // namespace

Result result_of(const EventColumns& event, const EventView& input, const Setup& setup, const Request& request) {
  Result result{.summary = summary_of(event, input, setup)};
  std::span<const Stub> stubs = event.candidate_stubs.all();
  result.candidates.reserve(event.candidates.rows.count());
  for (const CandidateRow& row : event.candidates.all()) {
    result.candidates.push_back(candidate_of(row, stubs.first(row.module_count), setup));
    stubs = stubs.subspan(row.module_count);
    ++result.summary.candidates[order_of(result.candidates.back().type)];
  }
  if (request.objects || request.features) result.objects = objects_of(event);
  if (request.features) export_features(event, result);
  return result;
}

}  // namespace driftline::lst
