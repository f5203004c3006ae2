#include "io/table/partition.hpp"

#include <arrow/array/util.h>
#include <arrow/scalar.h>
#include <arrow/table.h>
#include <arrow/util/uri.h>

#include <algorithm>
#include <array>

#include "io/file/arrow_status.hpp"
#include "io/table/columns.hpp"
#include "io/table/formats.hpp"

namespace driftline::io {

std::map<std::string, std::string> partition_of(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 8> keys{"file", "entry", "sector", "row", "run", "lumi", "event", "type"};
  std::map<std::string, std::string> values;
  for (auto folder = absolute(path).lexically_normal().parent_path();; folder = folder.parent_path()) {
    const std::string name = folder.filename().string();
    const std::size_t equals = name.find('=');
    if (equals == std::string::npos) return values;
    const std::string key = plain_name(name.substr(0, equals));
    if (std::ranges::count(keys, key) > 0) values.emplace(key, arrow::util::UriUnescape(name.substr(equals + 1)));
  }
}

Table with_partition_columns(Table table, const std::filesystem::path& path, std::span<const WantedColumn> wanted) {
  for (const auto& [name, value] : partition_of(path)) {
    if (!is_wanted(name, wanted) || Columns(table, "row").has(name)) continue;
    const auto column = checked(arrow::MakeArrayFromScalar(arrow::StringScalar(value), table->num_rows()));
    table =
        checked(table->AddColumn(0, arrow::field(name, arrow::utf8()), std::make_shared<arrow::ChunkedArray>(column)));
  }
  return table;
}

}  // namespace driftline::io
