#include "driftline/io/table.hpp"

#include <arrow/array/array_dict.h>
#include <arrow/array/util.h>
#include <arrow/io/stdio.h>
#include <arrow/scalar.h>
#include <arrow/table.h>
#include <arrow/util/key_value_metadata.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <iostream>
#include <optional>
#include <system_error>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "driftline/version.hpp"
#include "io/arrow_status.hpp"
#include "io/cms_tracker.hpp"
#include "io/formats.hpp"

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

Table with_first_column(const Table& table, const std::string& name, const std::shared_ptr<arrow::Array>& column) {
  return checked(
      table->AddColumn(0, arrow::field(name, column->type()), std::make_shared<arrow::ChunkedArray>(column)));
}

/// An input that cannot be reached is for its reader to report.
bool would_replace(const fs::path& output, const fs::path& input) {
  std::error_code unreachable;
  const fs::path read = fs::weakly_canonical(fs::absolute(input, unreachable), unreachable);
  const fs::path written = fs::weakly_canonical(fs::absolute(output));
  if (written == read) return true;
  // Of the files that are read from a folder, only tkLayout's have an extension that an output may have.
  return written.parent_path() == read && cms::is_tklayout_file(written.filename().string());
}

}  // namespace

void set_root_format(const RootFormat& format) { enabled_root_format = format; }

const RootFormat& root_format() {
  if (enabled_root_format) return *enabled_root_format;
  throw InputError("this build has no ROOT support; the CMake option DRIFTLINE_ROOT adds it to the command line");
}

std::string plain_name(std::string_view name) { return lower_case(trimmed(name, " \t\"'")); }

bool is_wanted(std::string_view name, Wanted wanted) {
  return std::ranges::count(wanted, plain_name(name), &WantedColumn::name) > 0;
}

Table read_any_table(const fs::path& path, Wanted wanted) {
  const Format format = format_of(path);
  if (format == Format::parquet) return read_parquet(path, wanted);
  if (format == Format::csv) return read_csv(path, wanted);
  if (format == Format::root) return root_format().read(path, wanted);
  const auto content = read_npy(path, wanted);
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

void require_usable_output(const fs::path& path, std::span<const fs::path> inputs) {
  if (path == "-") return;
  naming(path.string(), [&] { format_of(path); });
  require_usable_place(path, inputs);
}

void require_usable_place(const fs::path& path, std::span<const fs::path> inputs) {
  naming(path.string(), [&] {
    const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
    if (access(folder.c_str(), W_OK | X_OK) != 0 && errno != ENOENT && errno != ENOTDIR)
      throw InputError("its folder cannot be written to: " + std::generic_category().message(errno));
    if (!fs::is_directory(folder)) throw InputError("its folder does not exist");
    if (fs::is_directory(path)) throw InputError("this is a folder");
    if (std::ranges::any_of(inputs, [&](const fs::path& input) { return would_replace(path, input); }))
      throw InputError("the output would overwrite another file of this command, or its input");
  });
}

Table with_provenance(const Table& table, const std::string& settings) {
  const auto provenance =
      arrow::key_value_metadata({"driftline.format_version", "driftline.version", "driftline.settings"},
                                {std::to_string(format_version), std::string(version()), settings});
  const auto& earlier = table->schema()->metadata();
  return table->ReplaceSchemaMetadata(earlier ? earlier->Merge(*provenance) : provenance);
}

Table with_file_column(const Table& table, const fs::path& file) {
  const auto zeros = checked(arrow::MakeArrayFromScalar(arrow::Int32Scalar(0), table->num_rows()));
  const auto name = checked(arrow::MakeArrayFromScalar(arrow::StringScalar(file.string()), 1));
  return with_first_column(table, "file", checked(arrow::DictionaryArray::FromArrays(zeros, name)));
}

Table with_entry_column(const Table& table, std::optional<std::int64_t> entry) {
  if (!entry) return table;
  return with_first_column(table, "entry",
                           checked(arrow::MakeArrayFromScalar(arrow::Int64Scalar(*entry), table->num_rows())));
}

Table concatenate(std::span<const Table> tables) {
  return checked(arrow::ConcatenateTables({tables.begin(), tables.end()}, {.unify_schemas = true}));
}

}  // namespace driftline::io
