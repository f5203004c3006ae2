#include <nanobind/ndarray.h>

#include "bindings.hpp"
#include "driftline/error.hpp"
#include "driftline/io/tpc_job.hpp"
#include "driftline/io/tpc_output.hpp"
#include "driftline/sim/tpc_score.hpp"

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

io::TpcOptions options_of(std::string preset, std::optional<Path> config, Assignments assignments,
                          const nb::object& geometry, const nb::object& gains, const nb::object& pedestals,
                          std::string_view backend, int threads, std::string instruction_set, bool neural,
                          const std::array<std::optional<Path>, 3>& networks, bool onnx_runtime) {
  return {std::move(preset),
          std::move(config),
          std::move(assignments),
          optional_source_of(geometry),
          optional_source_of(gains),
          optional_source_of(pedestals),
          {backend_named(backend), threads, std::move(instruction_set)},
          {neural, networks[0], networks[1], networks[2], onnx_runtime}};
}

io::DigitSource digit_source_of(const nb::object& digits) {
  return nb::ndarray_check(digits) ? dense_array_of(digits) : source_of<io::DigitSource>(digits);
}

nb::tuple cluster(const nb::object& digits, const io::TpcOptions& options, const std::string& axes, bool packed,
                  bool labels, bool dump) {
  const io::DigitSource source = digit_source_of(digits);
  const io::ClusterTables tables = without_gil([&] {
    io::TpcJob job(options);
    io::LoadedDigits loaded = io::load_digits(source, axes);
    if (!labels) loaded.view.label_offsets = {};
    return job.cluster(loaded, packed, {.digit_states = dump});
  });
  return nb::make_tuple(export_table(tables.clusters), export_tables(tables.stages), tables.summary);
}

nb::tuple windows(const nb::object& digits, const io::TpcOptions& options, const std::string& axes) {
  const io::DigitSource source = digit_source_of(digits);
  auto values = std::make_unique<std::vector<float>>();
  tpc::Settings settings;
  const io::Table peaks = without_gil([&] {
    io::TpcJob job(options);
    io::LoadedDigits loaded = io::load_digits(source, axes);
    loaded.view.label_offsets = {};
    const tpc::ClusterFinder& finder = job.finder_for(loaded);
    settings = finder.settings();
    const tpc::Result result = finder.find(loaded.view, {.windows = true});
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
  return nb::make_tuple(array, export_table(peaks), used);
}

nb::tuple simulate(const nb::object& geometry, std::vector<int> sectors, const Assignments& assignments, int threads) {
  sim::TpcSettings settings{.sectors = std::move(sectors)};
  for (const auto& [name, value] : assignments) assign(describe(settings), name, value);
  const tpc::Geometry plane = io::load_geometry(source_of(geometry));
  sim::TpcFrame frame = without_gil([&] { return sim::simulate_tpc(plane, settings, threads); });
  return nb::make_tuple(export_table(io::digit_table(std::move(frame.digits))),
                        export_table(io::truth_table(frame.truth)));
}

auto score(const nb::object& truth, const nb::object& clusters) {
  const io::TableSource truth_source = source_of(truth);
  const io::TableSource cluster_source = source_of(clusters);
  return without_gil([&] {
    return sim::score_clusters(io::load_truth(truth_source), io::load_cluster_positions(cluster_source)).figures();
  });
}

}  // namespace

void bind_tpc(nb::module_& module) {
  using tpc::Summary;
  nb::class_<Summary>(module, "TpcSummary", "What a call counted.")
      .def_ro("digits", &Summary::digits)
      .def_ro("clusters", &Summary::clusters)
      .def_ro("noisy_pads", &Summary::noisy_pads)
      .def_ro("suppressed_digits", &Summary::suppressed_digits)
      .def_ro("saturated_digits", &Summary::saturated_digits)
      .def_ro("late_digits", &Summary::late_digits)
      .def_ro("wrapped_clusters", &Summary::wrapped_clusters)
      .def_ro("rejected_peaks", &Summary::rejected_peaks)
      .def_ro("double_peaks", &Summary::double_peaks)
      .def_ro("non_finite_outputs", &Summary::non_finite_outputs)
      .def_ro("networks", &Summary::networks)
      .def("warnings", &Summary::warnings)
      .def("__repr__", &Summary::text);
  const nb::class_<io::TpcOptions> options(module, "TpcOptions");
  module.def("tpc_options", options_of, nb::arg("preset"), nb::arg("config").none(), nb::arg("assignments"),
             nb::arg("geometry").none(), nb::arg("gains").none(), nb::arg("pedestals").none(), nb::arg("backend"),
             nb::arg("threads"), nb::arg("instruction_set"), nb::arg("neural"), nb::arg("networks"),
             nb::arg("onnx_runtime"));
  module.def("tpc_windows", windows);
  module.def("tpc_cluster", cluster);
  module.def("tpc_simulate", simulate);
  module.def("tpc_truth",
             [](const nb::object& source) { return export_table(io::truth_table(io::load_truth(source_of(source)))); });
  module.def("tpc_score", score);
}

}  // namespace driftline::python
