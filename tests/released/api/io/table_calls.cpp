#include "checks.hpp"
#include "driftline/io/config.hpp"
#include "driftline/io/dense_array.hpp"
#include "driftline/io/inspection.hpp"
#include "driftline/io/signals.hpp"
#include "driftline/io/table.hpp"
#include "driftline/io/table_writer.hpp"

namespace released {
namespace {

using ColumnKind = io::ColumnRequest::Kind;
using ColumnType = io::WantedColumn::Type;
static_assert(count_from(0, ColumnKind::int32, ColumnKind::float32, ColumnKind::float64, ColumnKind::text,
                         ColumnKind::list));
static_assert(count_from(0, ColumnType::number, ColumnType::float32, ColumnType::text));
static_assert(io::format_version >= 1 && std::same_as<io::Table, std::shared_ptr<arrow::Table>> &&
              std::same_as<io::TableSource, std::variant<std::filesystem::path, io::Table>> &&
              std::same_as<io::Assignments, std::vector<std::pair<std::string, std::string>>>);

[[gnu::used]] void use(const std::filesystem::path& path, std::span<const Setting> settings,
                       const io::Assignments& assignments, std::span<const std::filesystem::path> inputs) {
  io::clean_up_on_signals();
  io::apply_config(settings, path);
  io::configure(settings, std::optional(path), assignments);
  io::require_usable_output(path);
  io::require_usable_output(path, inputs);
  io::require_usable_place(path);
  io::require_usable_place(path, inputs);
}

[[gnu::used]] void use(const std::filesystem::path& path, const io::Table& table,
                       std::span<const io::WantedColumn> wanted, const std::string& text,
                       std::optional<std::int64_t> entry) {
  gives<io::Table>(io::read_table(path, wanted));
  io::write_table(table, path);
  gives<io::Table>(io::with_provenance(table, text));
  gives<io::Table>(io::with_file_column(table, path));
  gives<io::Table>(io::with_entry_column(table, entry));
  gives<io::Table>(io::concatenate(std::span(&table, 1)));
  io::TableWriter(path).append(table);
  io::TableWriter(path, std::int64_t{1}).commit();
}

[[gnu::used]] void use(const io::TableSource& source, std::span<const io::ColumnRequest> requests,
                       std::string_view item) {
  gives<io::Table>(io::load_columns(source, requests, item));
  gives<std::map<std::string, io::Table>>(io::cluster_outcomes(source, source));
  gives<std::map<std::string, io::Table>>(io::candidate_outcomes(source, source));
  gives<std::map<std::string, io::Table>>(io::event_positions(source, std::int64_t{0}));
}

}  // namespace
}  // namespace released
