#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <map>

#include "driftline/io/config.hpp"
#include "driftline/io/lst/events.hpp"
#include "driftline/io/table.hpp"
#include "driftline/jobs/files.hpp"
#include "driftline/setting.hpp"
#include "driftline/truth/tracker/score.hpp"
#include "gil.hpp"

namespace driftline::python {

namespace nb = nanobind;

/// An object that the stubs know by its type. It is only ever returned.
class ArrowTable : public nb::object {
  // NOLINTNEXTLINE(readability-redundant-member-init)
  NB_OBJECT_DEFAULT(ArrowTable, object, "pyarrow.Table", [](PyObject*) { return false; })
};
using ArrowTables = std::map<std::string, ArrowTable>;

/// Tables cross in both directions by Arrow's C stream interface, without a copy.
io::Table import_table(const nb::handle& provider);
ArrowTable export_table(const io::Table& table);
ArrowTables export_tables(const std::map<std::string, io::Table>& tables);

/// For each, the texts of its name, alias, value, allowed values, unit and help.
using SettingRows = std::vector<
    std::tuple<std::string_view, std::string_view, std::string, std::string, std::string_view, std::string_view>>;
SettingRows export_settings(std::span<const Setting> settings);

using Path = std::filesystem::path;
using io::Assignments;
using Warnings = std::vector<std::string>;

/// As --events takes it. None is everything.
using Chosen = std::optional<std::string>;
inline io::Selection selection_of(const Chosen& text, std::string_view item) {
  return text ? io::Selection(*text, item) : io::Selection();
}

/// Lets Ctrl-C cancel the job, and keeps its warnings for Python to give.
inline jobs::Listener listener_for(Warnings& warnings) {
  return {interruption_check(), [&warnings](const std::string& warning) { warnings.push_back(warning); }};
}

/// A path, a table, or the fields of io::EventPieces in a tuple, which must outlive the result.
io::EventInput event_input_of(const nb::handle& events, const Chosen& chosen);

template <class Source = io::TableSource>
Source source_of(const nb::handle& source) {
  if (nb::isinstance<nb::str>(source)) return nb::cast<Path>(source);
  return import_table(source);
}

inline std::optional<io::TableSource> source_if_any(const nb::object& source) {
  return source.is_none() ? std::nullopt : std::optional(source_of(source));
}

using FigureValues = nb::typed<nb::dict, std::string, double>;
inline FigureValues values_of(const std::vector<truth::LstScore::Figure>& figures) {
  FigureValues values;
  for (const auto& figure : figures) values[figure.name.c_str()] = figure.value;
  return values;
}

template <class Job>
SettingRows settings_of(const Job& job) {
  auto settings = job.finder().settings();
  return export_settings(describe(settings));
}

/// Where C++ needs ROOT or ONNX Runtime and does not link it, Python's packages stand in.
void offer_root_files();
void offer_onnx_runtime();

void bind_settings(nb::module_& module);
void bind_options(nb::module_& module);
void bind_tpc(nb::module_& module);
void bind_lst(nb::module_& module);
void bind_silicon(nb::module_& module);
void bind_silicon_events(nb::module_& module);
void bind_inspection(nb::module_& module);

}  // namespace driftline::python
