#pragma once

#include "driftline/io/table.hpp"
#include "driftline/silicon/geometry.hpp"

namespace driftline::io {

/// From a detectors.csv in TrackML's columns or in ACTS's, whose other surfaces are left out.
silicon::Geometry load_detectors(const TableSource& source);

/// In TrackML's columns, with module_material.
Table detector_table(const silicon::Geometry& geometry);

}  // namespace driftline::io
