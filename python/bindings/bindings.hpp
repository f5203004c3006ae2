#pragma once

#include <nanobind/nanobind.h>

#include "driftline/io/table.hpp"

namespace driftline::python {

namespace nb = nanobind;

/// Tables cross in both directions by Arrow's C stream interface, without a copy.
io::Table import_table(const nb::handle& provider);
nb::object export_table(const io::Table& table);

void bind_tpc(nb::module_& module);

}  // namespace driftline::python
