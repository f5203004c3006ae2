#pragma once

#include <span>

#include "driftline/io/table.hpp"

// A user's table that is passed on with all its columns, known or not.

namespace driftline::io {

/// With its metadata, if it is in Parquet or in memory. The columns `lists` become lists of integers, whatever they
/// were stored as. `texts` are columns that it must have, by which a text file's header is found.
Table load_whole_table(const TableSource& source, std::span<const std::string_view> texts,
                       std::span<const std::string_view> lists);

/// Each column of `more` takes the place of its namesake in any letter case, or else goes to the end.
Table with_columns(Table table, const Table& more);

/// With the types that the writer of this format takes. Throws InputError for a column that it cannot hold.
Table writable_as(const Table& table, const std::filesystem::path& path);

}  // namespace driftline::io
