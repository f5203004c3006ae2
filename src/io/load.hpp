#pragma once

#include "driftline/error.hpp"
#include "io/columns.hpp"
#include "io/formats.hpp"

namespace driftline::io {

/// Hands the source's columns to `convert`, and names the file in any error.
template <class Convert>
auto load(const TableSource& source, std::initializer_list<WantedColumn> wanted, std::string_view item,
          Convert convert) {
  if (const Table* table = std::get_if<Table>(&source)) return convert(Columns(*table, item));
  const auto& path = std::get<std::filesystem::path>(source);
  return naming(path.string(), [&] { return convert(Columns(read_any_table(path, wanted), item)); });
}

}  // namespace driftline::io
