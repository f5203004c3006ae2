#pragma once

#include <vector>

#include "driftline/error.hpp"
#include "io/table/columns.hpp"
#include "io/table/formats.hpp"

namespace driftline::io {

/// For WantedColumn::required.
inline constexpr bool if_present = false;

/// Hands the source's columns to `convert`, and names the file in any error.
template <class Convert>
auto load(const TableSource& source, const std::vector<WantedColumn>& wanted, std::string_view item, Convert convert,
          const RowLimit& limit = {}) {
  if (const Table* table = std::get_if<Table>(&source)) return convert(Columns(*table, item));
  const auto& path = std::get<std::filesystem::path>(source);
  return naming(path.string(), [&] { return convert(Columns(read_any_table(path, wanted, limit), item)); });
}

}  // namespace driftline::io
