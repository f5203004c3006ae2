#include "checks.hpp"
#include "driftline/sim/lst_explanation.hpp"
#include "driftline/sim/lst_score.hpp"
#include "driftline/sim/lst_simulation.hpp"
#include "driftline/sim/lst_truth.hpp"
#include "driftline/sim/tpc_score.hpp"
#include "driftline/sim/tpc_simulation.hpp"

namespace released {
namespace {

AGGREGATE(sim::LstScore::Figure, FIELD(name, std::string), FIELD(value, double), FIELD(count, std::size_t));
static_assert(count_from(0, sim::Workload::muons, sim::Workload::displaced, sim::Workload::jets,
                         sim::Workload::collisions));
static_assert(sim::prompt_radius == 2.5F && comparable<sim::Match>);

[[gnu::used]] void use(const lst::Geometry& geometry, sim::LstSettings& settings, const Progress& progress,
                       const std::function<void(sim::LabelledEvent)>& take) {
  gives<sim::Workload>(sim::workload_named(std::string_view("jets")));
  gives<std::vector<Setting>>(sim::describe(settings));
  const sim::LstSimulation simulation(geometry, settings);
  gives<sim::LabelledEvent>(simulation.event(std::size_t{0}));
  simulation.for_each_event(take);
  simulation.for_each_event(take, 1, progress);
}

[[gnu::used]] void use(const lst::Geometry& geometry, const sim::LabelledEvent& event, const lst::Result& result,
                       std::span<const sim::ScoredCandidate> candidates, const lst::Seed* seed) {
  gives<std::size_t>(event.truth.outer_hits.size());
  gives<std::span<const std::int32_t>>(event.truth.outer_hits[0]);
  gives<std::vector<sim::Match>>(sim::matches_of(event.truth, event.truth.outer_hits[0], seed));
  const sim::EventOutcomes outcomes = sim::judge_event(event, candidates);
  gives<bool>(outcomes.particles[0].prompt());
  gives<bool>(outcomes.particles[0].found());
  gives<bool>(outcomes.candidates[0].fake());
  sim::LstScore score;
  score.add(event, candidates);
  gives<std::vector<sim::LstScore::Figure>>(score.figures());
  sim::LstExplanation explanation;
  explanation.add(geometry, event, result);
  gives<std::vector<sim::LstScore::Figure>>(explanation.figures());
}

[[gnu::used]] void use(const tpc::Geometry& geometry, sim::TpcSettings& settings, const Progress& progress,
                       const std::function<void(sim::TpcFrame)>& take) {
  gives<std::vector<Setting>>(sim::describe(settings));
  gives<sim::TpcFrame>(sim::simulate_tpc(geometry, settings));
  gives<sim::TpcFrame>(sim::simulate_tpc(geometry, settings, 1, progress));
  sim::simulate_tpc_by_sector(geometry, settings, take);
  sim::simulate_tpc_by_sector(geometry, settings, take, 1, progress);
}

[[gnu::used]] void use(std::span<const sim::Crossing> truth, std::span<const sim::RowPosition> clusters) {
  gives<bool>(sim::is_wanted(truth[0]));
  gives<std::vector<std::int64_t>>(sim::pair_positions(clusters, clusters));
  gives<std::vector<std::int64_t>>(sim::match_clusters(truth, clusters));
  const sim::TpcScore score = sim::score_clusters(truth, clusters);
  gives<std::vector<std::pair<std::string_view, double>>>(score.figures());
}

}  // namespace
}  // namespace released
