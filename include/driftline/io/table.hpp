#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace arrow {
class Table;
}

namespace driftline::io {

using Table = std::shared_ptr<arrow::Table>;

/// A file, or a table that is already in memory.
using TableSource = std::variant<std::filesystem::path, Table>;

/// The version of the columns and metadata that this build writes.
inline constexpr int format_version = 1;

/// A column that a reader looks for, in any letter case. The type says how to read it from text.
struct WantedColumn {
  enum class Type : std::uint8_t { number, float32, text };
  std::string_view name;
  bool required = true;
  Type type = Type::number;
};

/// Reads the wanted columns of a .parquet, .csv or structured .npy file; the last two may be gzipped.
Table read_table(const std::filesystem::path& path, std::span<const WantedColumn> wanted);

/// Writes the whole file or leaves what was there. The path "-" is CSV on standard output.
void write_table(const Table& table, const std::filesystem::path& path);

/// Throws InputError, before any work is spent, if `path` has no known format or folder, or is one of `inputs`.
void require_usable_output(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs = {});
/// The same for a file that is not a table.
void require_usable_place(const std::filesystem::path& path, std::span<const std::filesystem::path> inputs = {});

/// Records the format version, the program version and `settings`, which Parquet files keep.
Table with_provenance(const Table& table, const std::string& settings);

/// A spreadsheet would take a file called =1+1.csv for a formula. With ./ in front it is text, and the same path.
std::string inert_path(std::string_view path);

/// These put a column of one value in front: `file`, or `entry` if there is one. A byte of the name that is not UTF-8
/// is spelt as \xe9 is.
Table with_file_column(const Table& table, const std::filesystem::path& file);
Table with_entry_column(const Table& table, std::optional<std::int64_t> entry);

/// A column that only some of the tables have is empty in the rest.
Table concatenate(std::span<const Table> tables);

}  // namespace driftline::io
