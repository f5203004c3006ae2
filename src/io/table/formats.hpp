#pragma once

#include <string>
#include <variant>

#include "driftline/io/dense_array.hpp"
#include "driftline/io/table.hpp"
#include "io/file/file.hpp"
#include "io/table/limits.hpp"
#include "io/table/stream.hpp"
#include "io/tpc/o2/files.hpp"

// The readers throw InputError without the file's name, which their callers add.

namespace driftline::io {

using Wanted = std::span<const WantedColumn>;

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// A column's name without letter case, quotes or padding, and with underscores between its words.
std::string plain_name(std::string_view name);
bool is_wanted(std::string_view name, Wanted wanted);
/// Among the wanted columns, it stands for all the others. In text, their values show their types.
inline constexpr WantedColumn other_columns{"*", false};

/// Whether it is a Parquet or ROOT file, by its name.
inline bool holds_nested_lists(const std::filesystem::path& path) {
  return format_of(path) == Format::parquet || format_of(path) == Format::root;
}

/// Spells a byte that is not UTF-8 as \xe9 is.
std::string as_utf8(std::string_view bytes);

/// As read_table. Formats that state their rows meet the limit before those are loaded.
Table read_any_table(const std::filesystem::path& path, Wanted wanted, const RowLimit& limit = {});

/// Whether it is a text file whose header has this column. Where there are several layouts, that says which columns to
/// require, and so how to find the header.
bool is_text_with_column(const TableSource& source, std::string_view name);

/// Stops at twice as many lines as the limit has rows.
Table read_csv(const std::filesystem::path& path, Wanted wanted, const RowLimit& limit = {});
Table read_parquet(const std::filesystem::path& path, Wanted wanted, const RowLimit& limit = {});
/// A structured array is a table. Before a large plain one is loaded, `admit` sees it without its data, and may throw.
std::variant<Table, DenseArray> read_npy(const std::filesystem::path& path, Wanted wanted, const RowLimit& limit = {},
                                         const std::function<void(const DenseArray&)>& admit = {});

/// With dictionaries, which create_parquet goes without.
void write_parquet(const Table& table, const OutputStream& stream);

std::unique_ptr<ColumnSource> open_memory(Table table);
std::unique_ptr<ColumnSource> open_parquet(const std::filesystem::path& path);
/// With parquet_lists() wherever that serves.
std::unique_ptr<ColumnSource> open_parquet_events(const std::filesystem::path& path);
std::unique_ptr<RowSink> create_csv(const OutputStream& stream, char separator = ',');
std::unique_ptr<RowSink> create_npy(const OutputStream& stream, const arrow::Schema& schema, std::int64_t rows);
std::unique_ptr<RowSink> create_parquet(const OutputStream& stream, const arrow::Schema& schema);

/// All that needs ROOT or, in Python, uproot. A tree's name may start with a folder. To open, no name means the file's
/// only tree.
struct RootFormat {
  bool (*is_installed)();
  std::unique_ptr<ColumnSource> (*open)(const std::filesystem::path& path, const std::string& tree);
  std::unique_ptr<RowSink> (*create)(const std::filesystem::path& path, const std::string& tree,
                                     const arrow::Schema& schema);
  decltype(&root::o2_file_kind) o2_kind;
  decltype(&root::open_o2_digits) open_o2_digits;
  decltype(&root::open_o2_clusters) open_o2_clusters;
  decltype(&root::create_o2_clusters) create_o2_clusters;
};

void set_root_format(const RootFormat& format);
bool has_root_format();
/// Throws InputError unless there is one.
const RootFormat& root_format();

}  // namespace driftline::io
