#include <nanobind/ndarray.h>

#include "bindings.hpp"
#include "counts.hpp"
#include "driftline/error.hpp"
#include "driftline/io/tpc/geometry.hpp"
#include "driftline/io/tpc/output.hpp"
#include "driftline/jobs/tpc/job.hpp"
#include "driftline/jobs/tpc/writers.hpp"
#include "driftline/sim/tpc/simulation.hpp"
#include "driftline/truth/tpc/score.hpp"

namespace driftline::python {
namespace {

using Array = nb::ndarray<nb::ro, nb::device::cpu>;

std::optional<io::TableSource> optional_source_of(const nb::handle& source) {
  return source.is_none() ? std::nullopt : std::optional(source_of(source));
}

io::DenseArray dense_array_of(const nb::handle& source) {
  const auto array = nb::cast<Array>(source);
  io::DenseArray dense{static_cast<const std::byte*>(array.data()), nb::cast<char>(source.attr("dtype").attr("kind")),
                       static_cast<int>(array.itemsize())};
  for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
    dense.shape.push_back(static_cast<std::int64_t>(array.shape(axis)));
    dense.byte_strides.push_back(array.stride(axis) * dense.item_bytes);
  }
  return dense;
}

void construct_job(jobs::TpcJob* place, std::string preset, std::optional<Path> config, Assignments assignments,
                   const nb::object& geometry, const nb::object& gains, const nb::object& pedestals,
                   const nb::object& channel_map, Path networks, const std::array<std::optional<Path>, 3>& files,
                   bool onnx_runtime, const Execution& execution) {
  const jobs::TpcOptions options{std::move(preset),
                                 std::move(config),
                                 std::move(assignments),
                                 optional_source_of(geometry),
                                 optional_source_of(gains),
                                 optional_source_of(pedestals),
                                 execution,
                                 {std::move(networks), files[0], files[1], files[2], onnx_runtime},
                                 optional_source_of(channel_map)};
  const ReleasedGil released;
  new (place) jobs::TpcJob(options);
}

SettingRows settings_in_use(const jobs::TpcJob& job) {
  jobs::TpcJobSettings settings = job.settings();
  return export_settings(describe(settings));
}

io::DigitSource digit_source_of(const nb::object& digits) {
  return nb::ndarray_check(digits) ? dense_array_of(digits) : source_of<io::DigitSource>(digits);
}

auto cluster(const jobs::TpcJob& job, const nb::object& digits, const std::string& axes, bool packed, bool labels,
             bool dump, const Chosen& events, const Chosen& sectors) {
  const io::DigitSource source = digit_source_of(digits);
  const jobs::TpcArguments arguments{.axes = axes,
                                     .labels = labels,
                                     .entries = selection_of(events, "event"),
                                     .sectors = selection_of(sectors, "sector")};
  const jobs::ClusterTables tables = without_gil([&] {
    return jobs::cluster_digits(job, source, arguments.reading(job), packed,
                                {.digit_states = dump, .progress = interruption_check()});
  });
  return std::tuple(export_table(tables.clusters), export_tables(tables.stages), tables.summary, tables.warnings);
}

auto decode(const Path& path, const nb::object& channel_map, Assignments assignments, const Chosen& sectors) {
  const jobs::TpcArguments arguments{.options = {.assignments = std::move(assignments),
                                                 .execution = {.threads = 1},
                                                 .channel_map = optional_source_of(channel_map)},
                                     .sectors = selection_of(sectors, "sector")};
  Warnings warnings;
  const io::Table digits = without_gil([&] {
    const jobs::TpcJob job(arguments.options);
    return jobs::decode_digits(job, path, arguments.reading(job), listener_for(warnings));
  });
  return std::pair(export_table(digits), warnings);
}

void encode(const nb::object& digits, const Path& path, std::string_view format, const nb::object& channel_map,
            std::uint32_t first_orbit) {
  const io::DigitSource source = digit_source_of(digits);
  const std::optional<io::TableSource> map = optional_source_of(channel_map);
  const ReleasedGil released;
  if (!io::is_page_file(path)) throw InputError(path.string() + ": raw pages need the extension .zs or .zs.gz");
  io::require_usable_place(path);
  jobs::PageWriter writer(path, {tpc::raw::format_named(format), first_orbit}, map);
  writer.append(io::load_digits(source).view);
  writer.commit();
}

auto windows(const jobs::TpcJob& job, const nb::object& digits, const std::string& axes) {
  const io::DigitSource source = digit_source_of(digits);
  auto values = std::make_unique<std::vector<float>>();
  tpc::Settings settings;
  Warnings warnings;
  const io::Table peaks = without_gil([&] {
    io::LoadedDigits loaded = io::load_digits(source, axes);
    loaded.view.label_offsets = {};
    const tpc::ClusterFinder finder = job.finder_for(loaded);
    settings = finder.settings();
    const tpc::Result result = finder.find(loaded.view, {.progress = interruption_check(), .windows = true});
    warnings = result.summary.warnings();
    values->reserve(result.windows.size() * settings.neural.inputs());
    for (const tpc::PeakWindow& window : result.windows)
      values->insert(values->end(), window.inputs.begin(), window.inputs.end());
    return io::peak_table(result.windows);
  });
  const std::size_t inputs = settings.neural.inputs();
  std::vector<float>* kept = values.release();
  const nb::capsule owner(kept, [](void* vector) noexcept { delete static_cast<std::vector<float>*>(vector); });
  const nb::ndarray<nb::numpy, float> array(kept->data(), {kept->size() / inputs, inputs}, owner);
  Assignments used;
  for (const Setting& setting : describe(settings)) {
    if (setting.description().alias.starts_with("nn")) used.emplace_back(setting.description().alias, setting.text());
  }
  return std::tuple(array, export_table(peaks), used, warnings);
}

auto simulate(const nb::object& geometry, std::vector<int> sectors, const Assignments& assignments, int threads) {
  sim::TpcSettings settings{.sectors = std::move(sectors)};
  io::configure(describe(settings), std::nullopt, assignments);
  const tpc::Geometry plane = io::load_pad_plane(source_of(geometry));
  sim::TpcFrame frame = without_gil([&] { return sim::simulate_tpc(plane, settings, threads, interruption_check()); });
  return std::pair(export_table(io::digit_table(std::move(frame.digits))), export_table(io::truth_table(frame.truth)));
}

auto score(const nb::object& truth, const nb::object& clusters, const Chosen& sectors) {
  const io::TableSource truth_source = source_of(truth);
  const io::TableSource found = source_of(clusters);
  const io::Selection chosen = selection_of(sectors, "sector");
  Warnings warnings;
  const auto scored =
      without_gil([&] { return jobs::score_chosen_sectors(truth_source, found, chosen, listener_for(warnings)); });
  return std::pair(scored.figures(), warnings);
}

}  // namespace

void bind_tpc(nb::module_& module) {
  using tpc::Summary;
  bind_counts(module, "TpcSummary", "What a call counted.", Field{"digits", &Summary::digits},
              Field{"clusters", &Summary::clusters}, Field{"noisy_pads", &Summary::noisy_pads},
              Field{"suppressed_digits", &Summary::suppressed_digits},
              Field{"saturated_digits", &Summary::saturated_digits}, Field{"late_digits", &Summary::late_digits},
              Field{"wrapped_clusters", &Summary::wrapped_clusters}, Field{"rejected_peaks", &Summary::rejected_peaks},
              Field{"double_peaks", &Summary::double_peaks}, Field{"non_finite_outputs", &Summary::non_finite_outputs},
              Field{"networks", &Summary::networks}, Field{"pads_in_noisy_sectors", &Summary::pads_in_noisy_sectors},
              Field{"clamped_gains", &Summary::clamped_gains}, Field{"setup_warnings", &Summary::setup_warnings})
      .def("warnings", &Summary::warnings)
      .def("__repr__", &Summary::text);
  nb::class_<jobs::TpcJob>(module, "TpcFinder")
      .def("__init__", construct_job, nb::arg("preset"), nb::arg("config").none(), nb::arg("assignments"),
           nb::arg("geometry").none(), nb::arg("gains").none(), nb::arg("pedestals").none(),
           nb::arg("channel_map").none(), nb::arg("networks"), nb::arg("files"), nb::arg("onnx_runtime"),
           nb::arg("execution"))
      .def("settings", settings_in_use)
      .def("cluster", cluster, nb::arg("digits"), nb::arg("axes"), nb::arg("packed"), nb::arg("labels"),
           nb::arg("dump"), nb::arg("events").none(), nb::arg("sectors").none())
      .def("windows", windows)
      .def("pad_rows",
           [](const jobs::TpcJob& job) { return export_table(io::pad_row_table(job.finder_for({}).geometry())); });
  module.def("tpc_decode", decode, nb::arg("path"), nb::arg("channel_map").none(), nb::arg("assignments"),
             nb::arg("sectors").none());
  module.def("tpc_encode", encode, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("tpc_simulate", simulate);
  module.def("tpc_truth",
             [](const nb::object& source) { return export_table(io::truth_table(io::load_truth(source_of(source)))); });
  module.def("tpc_score", score, nb::arg("truth"), nb::arg("clusters"), nb::arg("sectors").none());
}

}  // namespace driftline::python
