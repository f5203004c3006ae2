#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "driftline/io/table.hpp"

// pandas, Arrow and Spark take a column out of a table's files and put it into their folders' names:
// sector=7/0.parquet.

namespace driftline::io {

/// The values that the folders next above a file give to columns which say where a row belongs. Any other such name,
/// as in gain=1.2/, is more likely a note of the user's.
std::map<std::string, std::string> partition_of(const std::filesystem::path& path);

/// Adds, as text, those of them that are wanted and that the table lacks.
Table with_partition_columns(Table table, const std::filesystem::path& path, std::span<const WantedColumn> wanted);

}  // namespace driftline::io
