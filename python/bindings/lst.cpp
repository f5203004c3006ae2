#include "bindings.hpp"
#include "counts.hpp"
#include "driftline/io/lst/events.hpp"
#include "driftline/io/lst/geometry.hpp"
#include "driftline/jobs/lst/job.hpp"
#include "driftline/sim/tracker/simulation.hpp"
#include "interruption.hpp"

namespace driftline::python {
namespace {

using lst::TrackFinder;

void construct(TrackFinder* place, std::optional<Path> config, Assignments assignments, const nb::object& geometry,
               Path networks, const Execution& execution) {
  const jobs::LstOptions options{std::move(config), std::move(assignments), source_of(geometry), std::move(networks),
                                 execution};
  new (place) TrackFinder(without_gil([&] { return jobs::make_track_finder(options); }));
}

nb::tuple track(const TrackFinder& finder, const nb::object& events, bool dump) {
  const io::TableSource source = source_of(events);
  const jobs::TrackTables tables =
      without_gil([&] { return jobs::track_events(finder, source, dump, interruption_check()); });
  return nb::make_tuple(export_table(tables.candidates), export_tables(tables.stages), tables.summary);
}

nb::dict training_tables(const TrackFinder& finder, const nb::object& events, std::size_t most_per_event) {
  const io::TableSource source = source_of(events);
  return export_tables(without_gil([&] { return jobs::training_tables(finder, source, most_per_event); }));
}

nb::object simulate_events(std::string_view workload, const nb::object& geometry, const Assignments& assignments,
                           int threads) {
  sim::LstSettings settings{.workload = sim::workload_named(workload)};
  io::configure(describe(settings), std::nullopt, assignments);
  const io::TableSource tracker = source_of(geometry);
  return export_table(without_gil([&] {
    std::vector<truth::LabelledEvent> events;
    sim::LstSimulation(io::load_tracker(tracker), settings)
        .for_each_event([&](truth::LabelledEvent event) { events.push_back(std::move(event)); }, threads,
                        interruption_check());
    return io::event_table(events);
  }));
}

nb::dict values_of(const std::vector<truth::LstScore::Figure>& figures) {
  nb::dict values;
  for (const auto& figure : figures) values[figure.name.c_str()] = figure.value;
  return values;
}

nb::dict score_candidates(const nb::object& events, const nb::object& candidates) {
  const io::TableSource event_source = source_of(events);
  const io::TableSource candidate_source = source_of(candidates);
  return values_of(without_gil([&] { return jobs::score_candidates(event_source, candidate_source); }));
}

nb::dict explain(const TrackFinder& finder, const nb::object& events) {
  const io::TableSource source = source_of(events);
  return values_of(without_gil([&] { return jobs::explain_events(finder, source, interruption_check()).figures(); }));
}

nb::list settings_of(const TrackFinder& finder) {
  lst::Settings settings = finder.settings();
  return export_settings(describe(settings));
}

}  // namespace

void bind_lst(nb::module_& module) {
  using lst::Pruned;
  using lst::Summary;
  bind_counts(module, "LstPruned", "How many objects the limits on branching removed in dense cores.",
              Field{"mini_doublets", &Pruned::mini_doublets}, Field{"segments", &Pruned::segments},
              Field{"triplets", &Pruned::triplets}, Field{"quintuplets", &Pruned::quintuplets},
              Field{"seeded_chains", &Pruned::seeded_chains});
  bind_counts(module, "LstSummary", "What a call counted. The candidates are pT5, pT3, T5, T4 and pLS.",
              Field{"pruned", &Summary::pruned}, Field{"events", &Summary::events}, Field{"hits", &Summary::hits},
              Field{"candidates", &Summary::candidates})
      .def("__repr__", &Summary::text);
  nb::class_<TrackFinder>(module, "LstFinder")
      .def("__init__", construct, nb::arg("config").none(), nb::arg("assignments"), nb::arg("geometry"),
           nb::arg("networks"), nb::arg("execution"))
      .def("settings", settings_of)
      .def("track", track)
      .def("explain", explain)
      .def("training_tables", training_tables)
      .def("modules", [](const TrackFinder& finder) { return export_table(io::module_table(finder.geometry())); })
      .def("connections", [](const TrackFinder& finder) { return export_table(jobs::connection_table(finder)); });
  module.def("lst_simulate", simulate_events);
  module.def("lst_score", score_candidates);
}

}  // namespace driftline::python
