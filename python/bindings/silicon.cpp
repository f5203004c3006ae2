#include <nanobind/ndarray.h>

#include "bindings.hpp"
#include "counts.hpp"
#include "driftline/error.hpp"
#include "driftline/io/lst/conditions.hpp"
#include "driftline/io/silicon/geometry.hpp"
#include "driftline/io/silicon/tables.hpp"
#include "driftline/jobs/silicon/job.hpp"

namespace driftline::python {
namespace {

using jobs::SiliconJob;

/// What Python keeps of a summary.
struct SiliconCounts {
  std::size_t events;
  std::size_t hits;
  std::size_t tracks;
  std::string text;
  Warnings warnings;
};

void construct_input(io::SiliconInput* place, const std::vector<nb::object>& hits, const Chosen& chosen,
                     bool with_cells, const nb::object& cells, const nb::object& truth, const nb::object& particles) {
  io::SiliconInput input{{},
                         selection_of(chosen, "event"),
                         with_cells,
                         source_if_any(cells),
                         source_if_any(truth),
                         source_if_any(particles)};
  for (const nb::object& source : hits) input.hits.push_back(source_of(source));
  new (place) io::SiliconInput(std::move(input));
}

void construct_silicon_job(SiliconJob* place, const nb::object& geometry, const nb::object& field_map,
                           std::string preset, std::optional<Path> config, Assignments assignments, Path networks,
                           const Execution& execution) {
  const jobs::SiliconOptions options{
      source_of(geometry),    source_if_any(field_map), std::move(preset), std::move(config),
      std::move(assignments), std::move(networks),      execution};
  without_gil([&] { new (place) SiliconJob(options); });
}

auto track_hits(const SiliconJob& job, const io::SiliconInput& input) {
  Warnings warnings;
  const auto [tracks, submission, summary] = without_gil([&] { return job.track(input, listener_for(warnings)); });
  return std::tuple(export_table(tracks), export_table(submission),
                    SiliconCounts{summary.events, summary.hits, summary.tracks, summary.text(), warnings});
}

template <class T>
nb::ndarray<nb::numpy, T> array_of(std::vector<T> values) {
  auto owned = std::make_unique<std::vector<T>>(std::move(values));
  const nb::capsule owner(owned.get(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  std::vector<T>& kept = *owned.release();
  return {kept.data(), {kept.size()}, owner};
}

auto network_samples(const SiliconJob& job, const io::SiliconInput& input) {
  silicon::Result result = without_gil([&] {
    io::SiliconReader reader(input, job.finder().geometry(), false);
    const auto pending = reader.next();
    if (!pending || reader.next()) throw InputError("samples are of one event at a time");
    const io::SiliconEvent event = pending->load();
    return naming(event.name, [&] { return job.finder().find(event.hits.view(), {.samples = true}); });
  });
  using Places = nb::ndarray<nb::numpy, std::uint32_t>;
  std::vector<std::tuple<std::string_view, std::size_t, nb::ndarray<nb::numpy, float>, Places, Places>> arrays;
  for (std::size_t role = 0; role < result.samples.size(); ++role) {
    silicon::Samples& own = result.samples[role];
    if (own.starts.empty()) own.starts = {0};
    arrays.emplace_back(silicon::network_roles[role].name, own.inputs, array_of(std::move(own.features)),
                        array_of(std::move(own.starts)), array_of(std::move(own.hits)));
  }
  return std::pair(arrays, result.summary.warnings());
}

auto score_hits(const io::SiliconInput& input, const nb::object& tracks, const Assignments& assignments,
                const nb::object& field_map) {
  truth::SiliconCuts cuts;
  io::configure(describe(cuts), std::nullopt, assignments);
  const io::TableSource found = source_of(tracks);
  const std::optional<io::TableSource> field = source_if_any(field_map);
  Warnings warnings;
  const auto figures =
      without_gil([&] { return jobs::score_tracks(input, found, cuts, field, listener_for(warnings)); });
  return std::pair(values_of(figures), warnings);
}

}  // namespace

void bind_silicon(nb::module_& module) {
  bind_counts(module, "SiliconSummary", "What a call counted.", Field{"events", &SiliconCounts::events},
              Field{"hits", &SiliconCounts::hits}, Field{"tracks", &SiliconCounts::tracks},
              Field{"_text", &SiliconCounts::text}, Field{"_warnings", &SiliconCounts::warnings})
      .def("warnings", [](const SiliconCounts& counts) { return counts.warnings; })
      .def("__repr__", [](const SiliconCounts& counts) { return counts.text; });
  nb::class_<io::SiliconInput>(module, "SiliconInput")
      .def("__init__", construct_input, nb::arg("hits"), nb::arg("chosen").none(), nb::arg("with_cells"),
           nb::arg("cells").none(), nb::arg("truth").none(), nb::arg("particles").none());
  nb::class_<SiliconJob>(module, "SiliconFinder")
      .def("__init__", construct_silicon_job, nb::arg("geometry"), nb::arg("field_map").none(), nb::arg("preset"),
           nb::arg("config").none(), nb::arg("assignments"), nb::arg("networks"), nb::arg("execution"))
      .def("settings", settings_of<SiliconJob>)
      .def("modules", [](const SiliconJob& job) { return export_table(io::detector_table(job.finder().geometry())); })
      .def("field_map",
           [](const SiliconJob& job) {
             const auto& map = job.finder().conditions().field_map;
             return map ? std::optional(export_table(io::field_table(*map))) : std::nullopt;
           })
      .def("track", track_hits)
      .def("samples", network_samples);
  module.def("silicon_score", score_hits, nb::arg("input"), nb::arg("tracks"), nb::arg("assignments"),
             nb::arg("field_map").none());
}

}  // namespace driftline::python
