#include "bindings.hpp"
#include "driftline/io/silicon/geometry.hpp"
#include "driftline/io/silicon/tables.hpp"
#include "driftline/jobs/silicon/job.hpp"

namespace driftline::python {
namespace {

/// Its number, and its hits with their truth and particles if those are known.
std::pair<std::size_t, ArrowTables> export_event(const io::SiliconEvent& event,
                                                 const std::optional<silicon::Geometry>& geometry, bool with_truth) {
  std::map<std::string, io::Table> tables{{"hits", io::hit_table(event, geometry)}};
  if (with_truth) tables["truth"] = io::hit_truth_table(event);
  if (!event.truth.particles.empty()) tables["particles"] = io::particle_table(event);
  return {event.number, export_tables(tables)};
}

silicon::Geometry geometry_from(const nb::object& geometry) {
  const io::TableSource source = source_of(geometry);
  return without_gil([&] { return jobs::silicon_geometry(source); });
}

/// For one thread at a time.
class SiliconEvents {
 public:
  SiliconEvents(const io::SiliconInput& input, const nb::object& geometry, bool with_truth)
      : geometry_(geometry.is_none() ? std::nullopt : std::optional(geometry_from(geometry))),
        with_truth_(with_truth),
        reader_(without_gil([&] { return io::SiliconReader(input, geometry_, with_truth); })) {}

  /// With the warnings so far.
  auto next() {
    const auto event = without_gil([&] {
      const auto pending = reader_.next();
      return pending ? std::optional(pending->load()) : std::nullopt;
    });
    return std::pair(event ? std::optional(export_event(*event, geometry_, with_truth_)) : std::nullopt,
                     event ? event->warnings : reader_.warnings());
  }

 private:
  std::optional<silicon::Geometry> geometry_;
  bool with_truth_;
  io::SiliconReader reader_;
};

auto simulate_hits(const nb::object& geometry, const Assignments& assignments, int threads) {
  sim::SiliconSettings settings;
  io::configure(describe(settings), std::nullopt, assignments);
  const silicon::Geometry modules = geometry_from(geometry);
  std::vector<io::SiliconEvent> events;
  without_gil([&] {
    const auto keep = [&](sim::SiliconEvent event) {
      events.push_back(jobs::numbered_event(std::move(event), events.size()));
    };
    sim::SiliconSimulation(settings, modules).for_each_event(keep, threads, interruption_check());
  });
  std::vector<std::pair<std::size_t, ArrowTables>> exported;
  exported.reserve(events.size());
  for (io::SiliconEvent& event : events) exported.push_back(export_event(std::exchange(event, {}), modules, true));
  return exported;
}

/// For each event, its hits and its cells.
auto files_of_hits(const Path& path) {
  std::vector<std::pair<Path, std::optional<Path>>> files;
  for (const io::EventFiles& event : io::event_files(path)) files.emplace_back(event.hits, event.cells);
  return files;
}

}  // namespace

void bind_silicon_events(nb::module_& module) {
  nb::class_<SiliconEvents>(module, "SiliconEvents")
      .def(nb::init<const io::SiliconInput&, const nb::object&, bool>(), nb::arg("input"), nb::arg("geometry").none(),
           nb::arg("with_truth"))
      .def("next", &SiliconEvents::next);
  module.def("silicon_modules",
             [](const nb::object& geometry) { return export_table(io::detector_table(geometry_from(geometry))); });
  module.def("silicon_simulate", simulate_hits);
  module.def("silicon_files", files_of_hits);
}

}  // namespace driftline::python
