#include "driftline/io/table.hpp"

#include <arrow/io/stdio.h>
#include <arrow/table.h>
#include <arrow/util/key_value_metadata.h>

#include <algorithm>
#include <iostream>
#include <optional>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "io/file/arrow_status.hpp"
#include "io/table/formats.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;

std::optional<RootFormat> enabled_root_format;

void write_root(const Table& table, const fs::path& path) {
  const auto& metadata = table->schema()->metadata();
  const std::string tree = metadata ? metadata->Get("driftline.table").ValueOr("table") : "table";
  PendingFile file(path);
  const auto sink = root_format().create(file.path(), tree, *table->schema());
  sink->append(*table);
  sink->close();
  file.commit();
}

void write_any_table(const Table& table, const fs::path& path) {
  const auto write_with = [&](auto write) {
    replace_file(path, [&](const OutputStream& stream) { write(table, stream); });
  };
  switch (format_of(path)) {
    case Format::parquet: write_with(write_parquet); break;
    case Format::csv: write_with(write_csv); break;
    case Format::npy: write_with(write_npy); break;
    case Format::root: write_root(table, path); break;
  }
}

}  // namespace

void set_root_format(const RootFormat& format) { enabled_root_format = format; }

const RootFormat& root_format() {
  if (enabled_root_format) return *enabled_root_format;
  throw InputError("this build has no ROOT support; the CMake option DRIFTLINE_ROOT adds it to the command line");
}

std::string plain_name(std::string_view name) {
  std::string plain = lower_case(trimmed(name, " \t\"'"));
  std::ranges::replace_if(plain, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return plain;
}

bool is_wanted(std::string_view name, Wanted wanted) {
  return std::ranges::count(wanted, plain_name(name), &WantedColumn::name) > 0;
}

Table read_any_table(const fs::path& path, Wanted wanted, const RowLimit& limit) {
  const Format format = format_of(path);
  if (format == Format::parquet) return read_parquet(path, wanted, limit);
  if (format == Format::csv) return read_csv(path, wanted);
  if (format == Format::root) return root_format().read(path, wanted, limit);
  const auto content = read_npy(path, wanted, limit);
  if (const Table* table = std::get_if<Table>(&content)) return *table;
  throw InputError("this is a plain array, and a table needs a structured one with named fields");
}

Table read_table(const fs::path& path, Wanted wanted) {
  return naming(path.string(), [&] { return read_any_table(path, wanted); });
}

void write_table(const Table& table, const fs::path& path) {
  if (path == "-") {
    write_csv(table, std::make_shared<arrow::io::StdoutStream>());
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return;
  }
  writing(path, [&] { write_any_table(table, path); });
}

Table concatenate(std::span<const Table> tables) {
  return checked(arrow::ConcatenateTables({tables.begin(), tables.end()}, {.unify_schemas = true}));
}

}  // namespace driftline::io
