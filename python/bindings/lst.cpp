#include "bindings.hpp"
#include "counts.hpp"
#include "driftline/io/lst/conditions.hpp"
#include "driftline/io/lst/events.hpp"
#include "driftline/io/lst/geometry.hpp"
#include "driftline/jobs/lst/job.hpp"
#include "driftline/sim/tracker/simulation.hpp"

namespace driftline::python {
namespace {

using jobs::LstJob;

void construct(LstJob* place, std::optional<Path> config, Assignments assignments, const nb::object& geometry,
               Path networks, const Execution& execution, const nb::object& field_map, const nb::object& material,
               std::string preset) {
  const jobs::LstOptions options{
      std::move(config), std::move(assignments),   source_of(geometry),     std::move(networks),
      execution,         source_if_any(field_map), source_if_any(material), std::move(preset)};
  without_gil([&] { new (place) LstJob(options); });
}

auto track(const LstJob& job, const nb::object& events, const Chosen& chosen, bool dump, bool truth, bool features,
           bool ntuple) {
  const io::EventInput input = event_input_of(events, chosen);
  const jobs::TrackTables tables =
      without_gil([&] { return job.track(input, dump, interruption_check(), {truth, features, ntuple}); });
  return std::tuple(export_table(tables.candidates), export_tables(tables.stages), tables.summary);
}

auto training_tables(const LstJob& job, const nb::object& events, const Chosen& chosen, std::size_t most_per_event) {
  const io::EventInput input = event_input_of(events, chosen);
  Warnings warnings;
  const auto tables = without_gil([&] { return job.training_tables(input, most_per_event, listener_for(warnings)); });
  return std::pair(export_tables(tables), warnings);
}

ArrowTable simulate_events(std::string_view workload, const nb::object& geometry, const Assignments& assignments,
                           int threads, const nb::object& field_map) {
  sim::LstSettings settings{.workload = sim::workload_named(workload)};
  io::configure(describe(settings), std::nullopt, assignments);
  const io::TableSource tracker = source_of(geometry);
  const std::optional<io::TableSource> field = source_if_any(field_map);
  return export_table(without_gil([&] {
    std::vector<truth::LabelledEvent> events;
    sim::LstSimulation(io::load_tracker(tracker), settings,
                       field ? std::optional(io::load_field_map(*field)) : std::nullopt)
        .for_each_event([&](truth::LabelledEvent event) { events.push_back(std::move(event)); }, threads,
                        interruption_check());
    return io::event_table(events);
  }));
}

auto score_candidates(const nb::object& events, const Chosen& chosen, const nb::object& candidates) {
  const io::EventInput input = event_input_of(events, chosen);
  const io::TableSource found = source_of(candidates);
  Warnings warnings;
  const auto figures = without_gil([&] { return jobs::score_chosen_events(input, found, listener_for(warnings)); });
  return std::pair(values_of(figures), warnings);
}

auto match_candidates(const nb::object& events, const Chosen& chosen, const nb::object& candidates, bool ntuple) {
  const io::EventInput input = event_input_of(events, chosen);
  const io::TableSource found = source_of(candidates);
  Warnings warnings;
  const io::Table table =
      without_gil([&] { return jobs::match_candidates(input, found, ntuple, listener_for(warnings)); });
  return std::pair(export_table(table), warnings);
}

std::optional<ArrowTable> candidates_of_ntuple(const nb::object& ntuple) {
  const io::TableSource source = source_of(ntuple);
  const std::optional<io::Table> table = without_gil([&] { return jobs::candidates_of_ntuple(source); });
  return table ? std::optional(export_table(*table)) : std::nullopt;
}

void write_ntuple(const nb::object& ntuple, const Path& path) {
  const io::Table table = import_table(ntuple);
  without_gil([&] {
    io::require_usable_output(path);
    io::write_table(table, path);
  });
}

auto explain(const LstJob& job, const nb::object& events, const Chosen& chosen) {
  const io::EventInput input = event_input_of(events, chosen);
  Warnings warnings;
  const auto figures = without_gil([&] { return job.explain(input, listener_for(warnings)).figures(); });
  return std::pair(values_of(figures), warnings);
}

/// The tables of those that were given.
auto conditions_of(const LstJob& job) {
  const auto& [field_map, material] = job.finder().conditions();
  ArrowTables tables;
  if (field_map) tables["field"] = export_table(io::field_table(*field_map));
  if (material) tables["material"] = export_table(io::material_table(*material));
  return tables;
}

Warnings sample_material(const LstJob& job, const nb::object& events, const Chosen& chosen,
                         lst::MaterialEstimator& estimator) {
  const io::EventInput input = event_input_of(events, chosen);
  Warnings warnings;
  without_gil([&] { job.sample_material(input, estimator, listener_for(warnings)); });
  return warnings;
}

ArrowTable estimate(const lst::MaterialEstimator& estimator) {
  return export_table(without_gil([&] { return io::material_table(estimator.estimate()); }));
}

}  // namespace

void bind_lst(nb::module_& module) {
  using lst::DetectorChecks;
  using lst::Pruned;
  using lst::SeedCounts;
  using lst::Summary;
  bind_counts(module, "LstPruned", "How many objects the limits on branching removed in dense cores.",
              Field{"mini_doublets", &Pruned::mini_doublets}, Field{"segments", &Pruned::segments},
              Field{"triplets", &Pruned::triplets}, Field{"quintuplets", &Pruned::quintuplets},
              Field{"seeded_chains", &Pruned::seeded_chains});
  bind_counts(module, "LstSeedCounts", "Each seed that is read is used, or left out for one reason.",
              Field{"read", &SeedCounts::read}, Field{"used", &SeedCounts::used},
              Field{"other_iterations", &SeedCounts::other_iterations}, Field{"bad", &SeedCounts::bad},
              Field{"failed_fits", &SeedCounts::failed_fits}, Field{"without_charge", &SeedCounts::without_charge},
              Field{"below_threshold", &SeedCounts::below_threshold});
  bind_counts(
      module, "LstDetectorChecks", "How well the events fit the detector.",
      Field{"hits_off_sensor", &DetectorChecks::hits_off_sensor},
      Field{"hits_on_other_sensor", &DetectorChecks::hits_on_other_sensor},
      Field{"events_without_pairs", &DetectorChecks::events_without_pairs},
      Field{"mini_doublets", &DetectorChecks::mini_doublets}, Field{"prompt_tracks", &DetectorChecks::prompt_tracks},
      Field{"prompt_tracks_with_seed", &DetectorChecks::prompt_tracks_with_seed},
      Field{"implied_fields", &DetectorChecks::implied_fields}, Field{"field", &DetectorChecks::field},
      Field{"wide_clusters", &DetectorChecks::wide_clusters}, Field{"sampled_seeds", &DetectorChecks::sampled_seeds},
      Field{"seeds_off_their_hits", &DetectorChecks::seeds_off_their_hits},
      Field{"events_off_beam_line", &DetectorChecks::events_off_beam_line},
      Field{"events_with_stale_sizes", &DetectorChecks::events_with_stale_sizes});
  bind_counts(module, "LstSummary", "What a call counted. The candidates are pT5, pT3, T5, T4 and pLS.",
              Field{"pruned", &Summary::pruned}, Field{"events", &Summary::events}, Field{"hits", &Summary::hits},
              Field{"candidates", &Summary::candidates}, Field{"seeds", &Summary::seeds},
              Field{"checks", &Summary::checks}, Field{"setup_warnings", &Summary::setup_warnings})
      .def("warnings", &Summary::warnings)
      .def("__repr__", &Summary::text);
  nb::class_<lst::MaterialEstimator>(module, "LstMaterialEstimator")
      .def("tracks", &lst::MaterialEstimator::tracks)
      .def("estimate", estimate);
  nb::class_<LstJob>(module, "LstFinder")
      .def("__init__", construct, nb::arg("config").none(), nb::arg("assignments"), nb::arg("geometry"),
           nb::arg("networks"), nb::arg("execution"), nb::arg("field_map").none(), nb::arg("material").none(),
           nb::arg("preset"))
      .def("conditions", conditions_of)
      .def("material_estimator", [](const LstJob& job) { return lst::MaterialEstimator(job.finder()); })
      .def("sample_material", sample_material, nb::arg("events"), nb::arg("chosen").none(), nb::arg("estimator"))
      .def("settings", settings_of<LstJob>)
      .def("track", track, nb::arg("events"), nb::arg("chosen").none(), nb::arg("dump"), nb::arg("truth"),
           nb::arg("features"), nb::arg("ntuple"))
      .def("explain", explain, nb::arg("events"), nb::arg("chosen").none())
      .def("training_tables", training_tables, nb::arg("events"), nb::arg("chosen").none(), nb::arg("most_per_event"))
      .def("modules", [](const LstJob& job) { return export_table(io::module_table(job.finder().geometry())); })
      .def("connections", [](const LstJob& job) { return export_table(jobs::connection_table(job.finder())); });
  module.def("lst_simulate", simulate_events, nb::arg("workload"), nb::arg("geometry"), nb::arg("assignments"),
             nb::arg("threads"), nb::arg("field_map").none());
  module.def("lst_score", score_candidates, nb::arg("events"), nb::arg("chosen").none(), nb::arg("candidates"));
  module.def("lst_match", match_candidates, nb::arg("events"), nb::arg("chosen").none(), nb::arg("candidates"),
             nb::arg("ntuple"));
  module.def("lst_write_ntuple", write_ntuple);
  module.def("lst_candidates_of_ntuple", candidates_of_ntuple);
}

}  // namespace driftline::python
