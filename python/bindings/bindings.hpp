#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <map>

#include "driftline/io/config.hpp"
#include "driftline/io/table.hpp"
#include "driftline/setting.hpp"

namespace driftline::python {

namespace nb = nanobind;

/// Tables cross in both directions by Arrow's C stream interface, without a copy.
io::Table import_table(const nb::handle& provider);
nb::object export_table(const io::Table& table);
nb::dict export_tables(const std::map<std::string, io::Table>& tables);

/// For each, the texts of its name, alias, value, allowed values, unit and help.
nb::list export_settings(std::span<const Setting> settings);

using Path = std::filesystem::path;
using io::Assignments;

template <class Work>
auto without_gil(Work work) {
  const nb::gil_scoped_release released;
  return work();
}

template <class Source = io::TableSource>
Source source_of(const nb::handle& source) {
  if (nb::isinstance<nb::str>(source)) return nb::cast<Path>(source);
  return import_table(source);
}

void bind_settings(nb::module_& module);
void bind_tpc(nb::module_& module);
void bind_lst(nb::module_& module);
void bind_inspection(nb::module_& module);

}  // namespace driftline::python
