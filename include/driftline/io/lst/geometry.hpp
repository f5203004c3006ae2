#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "driftline/io/table.hpp"
#include "driftline/lst/geometry.hpp"

namespace driftline::io {

/// Reads an outer tracker from one of:
/// - the path "builtin";
/// - a folder with tkLayout's module_info*.csv and DetId_sensors_list*.csv, which may be gzipped, or else with LST's
///   sensor_centroids.bin and tilted_barrel_orientation.bin. A sensor's id is its detId, a module's is the detId with
///   the sensor bits 0, and normals point away from the origin;
/// - a table with the columns of module_table.
lst::Geometry load_tracker(const TableSource& source);

/// A row per module, in cm: id, layer, x, y, z, across_x, across_y, across_z, along_x, along_y, along_z, width, length,
/// gap, sensor_0, sensor_1, pitch_0, pitch_1, cell_length_0 and cell_length_1.
Table module_table(const lst::Geometry& geometry);

/// The ids of the inner and outer module of each pair in the folder's module_connection_tracing_merged.bin.
std::vector<std::array<std::uint32_t, 2>> load_cms_connections(const std::filesystem::path& folder);

}  // namespace driftline::io
