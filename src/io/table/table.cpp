#include "driftline/io/table.hpp"

#include <arrow/array.h>
#include <arrow/table.h>

#include <algorithm>
#include <optional>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "driftline/io/table_writer.hpp"
#include "io/file/arrow_status.hpp"
#include "io/table/formats.hpp"
#include "io/table/partition.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;

std::optional<RootFormat> enabled_root_format;

Table read_root_table(const fs::path& path, Wanted wanted, const RowLimit& limit) {
  const auto source = root_format().open(path, "");
  limit.require(source->rows());
  arrow::FieldVector fields;
  arrow::ArrayVector columns;
  for (const std::string& name : source->names()) {
    if (!is_wanted(name, wanted)) continue;
    columns.push_back(naming(name, [&] { return source->open(name)(source->rows()); }));
    fields.push_back(arrow::field(name, columns.back()->type()));
  }
  return arrow::Table::Make(arrow::schema(fields), columns);
}

Table read_own_columns(const fs::path& path, Wanted wanted, const RowLimit& limit) {
  const Format format = format_of(path);
  if (format == Format::parquet) return read_parquet(path, wanted, limit);
  if (format == Format::csv) return read_csv(path, wanted, limit);
  if (format == Format::root) return read_root_table(path, wanted, limit);
  const auto content = read_npy(path, wanted, limit);
  if (const Table* table = std::get_if<Table>(&content)) return *table;
  throw InputError("this is a plain array, and a table needs a structured one with named fields");
}

}  // namespace

void set_root_format(const RootFormat& format) { enabled_root_format = format; }

bool has_root_format() { return enabled_root_format && enabled_root_format->is_installed(); }

const RootFormat& root_format() {
  if (!enabled_root_format)
    throw InputError("this build has no ROOT support; the CMake option DRIFTLINE_ROOT adds it to the command line");
  if (!has_root_format()) throw InputError("ROOT files need uproot; run: pip install uproot");
  return *enabled_root_format;
}

std::string plain_name(std::string_view name) {
  std::string plain = lower_case(trimmed(name, " \t\"'"));
  std::ranges::replace_if(plain, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return plain;
}

bool is_wanted(std::string_view name, Wanted wanted) {
  return std::ranges::count(wanted, plain_name(name), &WantedColumn::name) > 0 ||
         std::ranges::count(wanted, other_columns.name, &WantedColumn::name) > 0;
}

Table read_any_table(const fs::path& path, Wanted wanted, const RowLimit& limit) {
  return with_partition_columns(read_own_columns(path, wanted, limit), path, wanted);
}

Table read_table(const fs::path& path, Wanted wanted) {
  return naming(path.string(), [&] { return read_any_table(path, wanted); });
}

void write_table(const Table& table, const fs::path& path) {
  TableWriter writer(path, INT64_MAX);
  writer.append(table);
  writer.commit();
}

Table concatenate(std::span<const Table> tables) {
  return checked(arrow::ConcatenateTables({tables.begin(), tables.end()}, {.unify_schemas = true}));
}

}  // namespace driftline::io
