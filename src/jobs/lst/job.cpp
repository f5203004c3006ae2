#include "driftline/jobs/lst/job.hpp"

#include "driftline/error.hpp"
#include "driftline/io/lst/conditions.hpp"
#include "driftline/io/lst/events.hpp"
#include "driftline/io/lst/geometry.hpp"
#include "driftline/jobs/provenance.hpp"
#include "io/table/builder.hpp"
#include "jobs/lst/batches.hpp"
#include "jobs/lst/networks.hpp"
#include "truth/tracker/match.hpp"

namespace driftline::jobs {
namespace {

namespace fs = std::filesystem;

std::optional<lst::Material> material_for(const LstOptions& options) {
  const fs::path trained = options.networks / material_file;
  const bool has_folder = options.networks != "shipped" && options.networks != "none";
  const io::TableSource source = options.material.value_or(has_folder && fs::exists(trained) ? trained : "shipped");
  const auto* path = std::get_if<fs::path>(&source);
  if (path != nullptr && *path == "shipped") return std::nullopt;
  return path != nullptr && *path == "uniform" ? lst::Material() : io::load_material(source);
}

/// The muon or pion that made all of its hits, if there is one. The fit is made for those.
const truth::Particle* clean_particle_of(const truth::LabelledEvent& labelled, const lst::Candidate& candidate) {
  constexpr int muon = 13;
  constexpr int pion = 211;
  const std::vector<std::int32_t> hits = lst::hits_in(candidate.modules);
  const lst::Seed* seed = candidate.seed < 0 ? nullptr : &labelled.event.seeds[candidate.seed];
  std::vector<lst::SeedHit> all;
  truth::collect_distinct_hits(hits, seed, all);
  const std::vector<truth::Match> matches = truth::matches_of(labelled.truth, hits, seed);
  if (matches.empty() || matches[0].true_hits < std::ssize(all)) return nullptr;
  const truth::Particle& particle = labelled.truth.particles[matches[0].particle];
  return std::abs(particle.pdg_id) == muon || std::abs(particle.pdg_id) == pion ? &particle : nullptr;
}

lst::TrackFinder finder_with(const LstOptions& options, const lst::Networks& networks) {
  lst::Settings settings = lst::Settings::preset(options.preset);
  io::configure(describe(settings), options.config, options.assignments);
  lst::Conditions conditions{.material = material_for(options)};
  if (options.field_map) conditions.field_map = io::load_field_map(*options.field_map);
  return lst::TrackFinder(io::load_tracker(options.geometry), settings, networks, options.execution,
                          std::move(conditions));
}

}  // namespace

lst::TrackFinder make_track_finder(const LstOptions& options) {
  return finder_with(options, load_tracking_networks(options.networks).networks);
}

LstJob::LstJob(lst::TrackFinder finder) : finder_(std::move(finder)), threads_(finder_.threads()) {
  lst::Settings settings = finder_.settings();
  provenance_ = to_toml(describe(settings)) + notes_on(finder_.geometry()) + notes_on(finder_.conditions());
}

LstJob::LstJob(const LstOptions& options) : LstJob(options, load_tracking_networks(options.networks)) {}

LstJob::LstJob(const LstOptions& options, LoadedNetworks loaded) : LstJob(finder_with(options, loaded.networks)) {
  // Eight events keep a GPU busy while one thread reads and one writes. More would only take its memory.
  constexpr int most_threads_for_a_gpu = 10;
  if (options.execution.backend == Backend::cuda || options.execution.backend == Backend::hip)
    threads_ = std::min(threads_, most_threads_for_a_gpu);
  provenance_ += notes_on(loaded.networks);
  networks_ = std::move(loaded.networks);
  warnings_ = std::move(loaded.warnings);
}

io::Table LstJob::with_provenance(const io::Table& candidates, const io::Selection& events,
                                  const std::string& tree) const {
  return with_record(candidates, provenance_ + note("events", events.text()), tree);
}

TrackTables LstJob::track(const io::EventInput& events, bool with_stages, const Progress& progress,
                          const LstExtras& extras) const {
  Gathered gathered;
  const lst::Summary summary = track_in_batches(
      *this, {&events, 1},
      {.request = {.features = with_stages},
       .with_truth = extras.need_truth(),
       .tabulate = [&](const EventBatch& batch) { return tables_of(batch, *this, events, with_stages, extras); },
       .take = [&](const EventBatch& batch) { gathered.append(batch.tables); },
       .progress = progress});
  NamedTables stages = gathered.joined();
  io::Table candidates = stages.extract("candidates").mapped();
  return {std::move(candidates), std::move(stages), summary};
}

NamedTables LstJob::training_tables(const io::EventInput& events, std::size_t most_per_event,
                                    const Listener& listener) const {
  Gathered gathered;
  const lst::Summary summary = track_in_batches(
      *this, {&events, 1},
      {.request = {.features = true},
       .with_truth = true,
       .tabulate = [&](const EventBatch& batch) { return io::feature_tables(batch.tracked(), most_per_event); },
       .take = [&](const EventBatch& batch) { gathered.append(batch.tables); },
       .progress = listener.progress});
  listener.warn(summary.warnings());
  return gathered.joined();
}

void LstJob::sample_material(const io::EventInput& events, lst::MaterialEstimator& estimator,
                             const Listener& listener) const {
  const auto take = [&](const EventBatch& batch) {
    for (std::size_t i = 0; i < batch.events.size(); ++i) {
      for (const lst::Candidate& candidate : batch.results[i].candidates) {
        if (const truth::Particle* particle = clean_particle_of(batch.events[i], candidate))
          estimator.add(batch.events[i].event.view(), candidate, particle->vertex, momentum_of(*particle));
      }
    }
  };
  listener.warn(track_in_batches(*this, {&events, 1}, {.with_truth = true, .take = take, .progress = listener.progress})
                    .warnings());
}

truth::LstExplanation LstJob::explain(const io::EventInput& events, const Listener& listener) const {
  truth::LstExplanation explanation;
  const auto take = [&](const EventBatch& batch) {
    for (std::size_t i = 0; i < batch.events.size(); ++i)
      explanation.add(finder_.geometry(), batch.events[i], batch.results[i]);
  };
  const lst::Summary summary =
      track_in_batches(*this, {&events, 1},
                       {.request = {.objects = true}, .with_truth = true, .take = take, .progress = listener.progress});
  listener.warn(summary.warnings());
  return explanation;
}

TrackTables track_events(const lst::TrackFinder& finder, const io::TableSource& events, bool with_stages,
                         const Progress& progress) {
  return LstJob(finder).track({events}, with_stages, progress);
}

NamedTables training_tables(const lst::TrackFinder& finder, const io::TableSource& events, std::size_t most_per_event) {
  return LstJob(finder).training_tables({events}, most_per_event);
}

truth::LstExplanation explain_events(const lst::TrackFinder& finder, const io::TableSource& events,
                                     const Progress& progress) {
  return LstJob(finder).explain({events}, {progress});
}

io::Table connection_table(const lst::TrackFinder& finder) {
  const auto pairs = finder.connections();
  return io::TableBuilder()
      .add("inner", pairs, [](const auto& pair) { return pair[0]; })
      .add("outer", pairs, [](const auto& pair) { return pair[1]; })
      .table();
}

}  // namespace driftline::jobs
