#include <nanobind/ndarray.h>

#include "bindings.hpp"
#include "counts.hpp"
#include "driftline/error.hpp"
#include "driftline/io/tpc/geometry.hpp"
#include "driftline/io/tpc/output.hpp"
#include "driftline/io/tpc/scored.hpp"
#include "driftline/jobs/tpc/truth.hpp"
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
                   bool onnx_runtime, const Execution& execution, const nb::object& gain_map, std::string key_values) {
  const jobs::TpcOptions options{std::move(preset),
                                 std::move(config),
                                 std::move(assignments),
                                 optional_source_of(geometry),
                                 optional_source_of(gains),
                                 optional_source_of(pedestals),
                                 execution,
                                 {std::move(networks), files[0], files[1], files[2], onnx_runtime},
                                 optional_source_of(channel_map),
                                 optional_source_of(gain_map),
                                 std::move(key_values)};
  const ReleasedGil released;
  new (place) jobs::TpcJob(options);
}

/// By the keyword that would name each.
std::map<std::string, Path> files_named_by_o2(std::optional<Path> config, std::string key_values) {
  const jobs::TpcOptions options =
      jobs::translate_o2_keys({.config = std::move(config), .key_values = std::move(key_values)}).options;
  std::map<std::string, Path> files;
  for (const auto& [name, file] : {std::pair{"classifier", options.networks.classifier},
                                   {"regressor", options.networks.regressor},
                                   {"pair_regressor", options.networks.pair_regressor}}) {
    if (file) files[name] = *file;
  }
  if (options.gain_map) files["gain_map"] = std::get<Path>(*options.gain_map);
  return files;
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
    io::FrameOptions reading = job.frame_options(axes, false);
    reading.latest_time = true;
    std::vector<tpc::PeakWindow> all;
    tpc::Summary summary;
    io::for_each_part_of_one_frame(source, reading, [&](const io::FramePart& part) {
      const tpc::ClusterFinder finder = job.finder_for(part.digits);
      settings = finder.settings();
      const tpc::Result result = finder.find(
          part.digits.view, {.progress = interruption_check(), .windows = true, .latest_time = part.latest_time});
      summary += result.summary;
      if (values->empty()) values->reserve(result.windows.size() * settings.neural.inputs());
      for (const tpc::PeakWindow& window : result.windows) {
        values->insert(values->end(), window.inputs.begin(), window.inputs.end());
        all.push_back({window.peak, window.charge, {}});
      }
    });
    warnings = summary.warnings();
    return io::peak_table(all);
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

ArrowTable truth_from_labels(const jobs::TpcJob& job, const nb::object& digits) {
  const io::DigitSource source = digit_source_of(digits);
  return export_table(without_gil([&] { return io::truth_table(jobs::truth_from_labels(job, source)); }));
}

ArrowTable truth_for(const jobs::TpcJob& job, const nb::object& truth) {
  const io::TableSource source = source_of(truth);
  return export_table(without_gil([&] { return io::truth_table(jobs::truth_in(job, source)); }));
}

std::vector<truth::RowCrossing> crossings_in(const nb::object& truth, const nb::object& geometry) {
  const io::TableSource source = source_of(truth);
  const jobs::TpcOptions options{.geometry = optional_source_of(geometry)};
  return without_gil([&] { return jobs::truth_in(jobs::TpcJob(options), source); });
}

auto score(const nb::object& truth, const nb::object& clusters, const Chosen& sectors, const nb::object& geometry,
           const nb::object& baseline) {
  const std::vector<truth::RowCrossing> crossings = crossings_in(truth, geometry);
  const io::TableSource found = source_of(clusters);
  const std::optional<io::TableSource> other = optional_source_of(baseline);
  const io::Selection chosen = selection_of(sectors, "sector");
  Warnings warnings;
  const auto figures = without_gil([&] {
    truth::TpcScore scored = jobs::score_against(crossings, found, chosen, listener_for(warnings));
    if (other) scored.compare_with(jobs::score_against(crossings, *other, chosen));
    return scored.figures();
  });
  return std::pair(figures, warnings);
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
              Field{"clamped_gains", &Summary::clamped_gains}, Field{"setup_warnings", &Summary::setup_warnings},
              Field{"tail_digits", &Summary::tail_digits}, Field{"sampled_clusters", &Summary::sampled_clusters},
              Field{"long_pulses", &Summary::long_pulses}, Field{"sampled_sigma_pad", &Summary::sampled_sigma_pad},
              Field{"sampled_sigma_time", &Summary::sampled_sigma_time}, Field{"learned", &Summary::learned})
      .def("warnings", &Summary::warnings)
      .def("traits", &Summary::traits)
      .def("__repr__", &Summary::text);
  nb::class_<jobs::TpcJob>(module, "TpcFinder")
      .def("__init__", construct_job, nb::arg("preset"), nb::arg("config").none(), nb::arg("assignments"),
           nb::arg("geometry").none(), nb::arg("gains").none(), nb::arg("pedestals").none(),
           nb::arg("channel_map").none(), nb::arg("networks"), nb::arg("files"), nb::arg("onnx_runtime"),
           nb::arg("execution"), nb::arg("gain_map").none(), nb::arg("key_values"))
      .def("settings", settings_in_use)
      .def("cluster", cluster, nb::arg("digits"), nb::arg("axes"), nb::arg("packed"), nb::arg("labels"),
           nb::arg("dump"), nb::arg("events").none(), nb::arg("sectors").none())
      .def("windows", windows)
      .def("truth", truth_for)
      .def("truth_from_labels", truth_from_labels)
      .def("pad_rows",
           [](const jobs::TpcJob& job) { return export_table(io::pad_row_table(job.finder_for({}).geometry())); });
  module.def("tpc_decode", decode, nb::arg("path"), nb::arg("channel_map").none(), nb::arg("assignments"),
             nb::arg("sectors").none());
  module.def("tpc_encode", encode, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("tpc_files_named_by_o2", files_named_by_o2, nb::arg("config").none(), nb::arg("key_values"));
  module.def("tpc_raw_files", io::raw_files_in);
  module.def("tpc_simulate", simulate);
  module.def(
      "tpc_truth",
      [](const nb::object& truth, const nb::object& geometry) {
        return export_table(io::truth_table(crossings_in(truth, geometry)));
      },
      nb::arg("truth"), nb::arg("geometry").none() = nb::none());
  module.def("tpc_score", score, nb::arg("truth"), nb::arg("clusters"), nb::arg("sectors").none(),
             nb::arg("geometry").none(), nb::arg("baseline").none());
}

}  // namespace driftline::python
