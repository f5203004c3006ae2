#include "lst/export.hpp"

#include "lst/checks/seed_agreement.hpp"
#include "lst/rules/candidate.hpp"
#include "lst/rules/seed_state.hpp"

namespace driftline::lst {
namespace {

/// With eta for cot.
std::array<float, 15> exported_covariance(const CandidateRow& row) {
  const auto scale = [per_cot = 1 / secant_of(row.fit)](int parameter) { return parameter == at_cot ? per_cot : 1; };
  std::array<float, 15> elements{};
  for (int i = 0; i < perigee_parameters; ++i) {
    for (int j = 0; j <= i; ++j) elements[triangle_place(i, j)] = row.covariance(i, j) * scale(i) * scale(j);
  }
  return elements;
}

Candidate candidate_of(const CandidateRow& row, std::vector<ModuleHits> modules, const Vector3<float>& beam_spot,
                       const Setup& setup) {
  constexpr float least_curvature = 1e-7F;  // Margin: a straight track gets a radius of 100 km rather than none.
  const Fit<float>& fit = row.fit;
  const float radius = 1 / maximum(magnitude(fit.curvature), least_curvature);
  const float pt = setup.detector.pt_per_radius * radius;
  const float centre_leftwards = fit.d0 + (fit.curvature < 0 ? -radius : radius);
  const Direction direction = direction_of(fit);
  const Direction error = direction_error_of(fit);
  return {.type = type_of(row.hit_count, row.seed.exists()),
          .built_as = row.built_as,
          .index = row.chain.value,
          .constituents = row.constituents,
          .seed = row.seed.value,
          .modules = std::move(modules),
          .centre_x = beam_spot.x - centre_leftwards * fit.sin_phi,
          .centre_y = beam_spot.y + centre_leftwards * fit.cos_phi,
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
          .degrees_of_freedom = row.degrees_of_freedom,
          .charge_over_p = charge_over_p_of(fit, setup.detector.model.central_field),
          .covariance = exported_covariance(row),
          .kink_radius = row.kink_radius,
          .pt_after_kink = row.kink_radius > 0 ? setup.detector.pt_per_radius /
                                                     maximum(magnitude(row.curvature_after_kink), least_curvature)
                                               : 0};
}

std::vector<ModuleHits> modules_of(std::span<const Stub> stubs, const Setup& setup, std::vector<ModuleHits> modules) {
  constexpr std::size_t roomy = 16;  // Margin: a list that has proved too short once should not do so again.
  modules.clear();
  if (stubs.size() > modules.capacity()) modules.reserve(std::max(stubs.size(), modules.capacity() > 0 ? roomy : 0));
  for (const Stub& stub : stubs) {
    const Module& module = setup.geometry.modules()[stub.module.value];
    modules.push_back({module.id, module.layer, {stub.hits[0].value, stub.hits[1].value}});
  }
  return modules;
}

bool is_off_beam_line(const Vector3<float>& beam_spot, const Settings& settings) {
  constexpr float share_of_length = 0.25F;  // Margin: the luminous region's own spread takes the rest.
  return transverse(beam_spot) > settings.max_impact ||
         magnitude(beam_spot.z) > share_of_length * settings.luminous_length;
}

/// Without the candidates.
Summary summary_of(const EventColumns& event, const Setup& setup) {
  constexpr std::size_t many_hits = 50;  // Margin: those of four tracks, of which some pair up in any sound event.
  const Tally& tally = event.counts();
  const std::size_t mini_doublets =
      event.hit_pairs_in[Range{event.frames.rows.begin(), event.frames.rows.end()}].size();
  Summary summary{.events = 1,
                  .hits = event.x.all().size(),
                  .pruned = tally.pruned,
                  .seeds = tally.seeds,
                  .checks = {.hits_off_sensor = tally.hits_off_sensor,
                             .hits_on_other_sensor = tally.hits_on_other_sensor,
                             .events_without_pairs = mini_doublets == 0 && event.x.all().size() >= many_hits ? 1U : 0U,
                             .mini_doublets = mini_doublets,
                             .field = event.settings.field,
                             .wide_clusters = tally.wide_clusters,
                             .events_off_beam_line = is_off_beam_line(event.beam_spot, event.settings) ? 1U : 0U,
                             .events_with_stale_sizes = event.has_stale_sizes ? 1U : 0U},
                  .setup_warnings = setup.warnings};
  summary.seeds.read = event.input_seeds.rows.count();
  if (summary.seeds.used > 0) check_seeds_against(event, summary.checks);
  return summary;
}

}  // namespace

Result result_of(const EventColumns& event, const Setup& setup, const Request& request, Result reused) {
  Result result{.candidates = std::move(reused.candidates), .summary = summary_of(event, setup)};
  std::span<const Stub> stubs = event.candidate_stubs.all();
  setup.spare_modules.resize(result.candidates, event.candidates.rows.count());
  for (std::size_t place = 0; const CandidateRow& row : event.candidates.all()) {
    Candidate& candidate = result.candidates[place++];
    candidate = candidate_of(row, modules_of(stubs.first(row.module_count), setup, std::move(candidate.modules)),
                             event.beam_spot, setup);
    stubs = stubs.subspan(row.module_count);
    ++result.summary.candidates[order_of(candidate.type)];
  }
  if (!request.objects && !request.features) return result;
  for (const SeedId id : event.input_seed.rows) {
    if (event.seeds().grades[as_chain(id)].duplicate) describe_seeds<OneLane>(event, &id, 1);
  }
  result.objects = objects_of(event);
  if (request.features) export_features(event, result);
  return result;
}

}  // namespace driftline::lst
