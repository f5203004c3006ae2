#include "io/table/passed_table.hpp"

#include <arrow/compute/api_vector.h>
#include <arrow/compute/cast.h>
#include <arrow/datum.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/file_reader.h>

#include <format>

#include "driftline/error.hpp"
#include "io/table/builder.hpp"
#include "io/table/columns.hpp"
#include "io/table/formats.hpp"

namespace driftline::io {
namespace {

/// Only ours. Others' notes, such as pandas', describe the rows and columns as they were.
std::shared_ptr<arrow::KeyValueMetadata> own_notes(const std::shared_ptr<const arrow::KeyValueMetadata>& all) {
  auto notes = std::make_shared<arrow::KeyValueMetadata>();
  for (std::int64_t index = 0; all && index < all->size(); ++index) {
    if (all->key(index).starts_with("driftline.")) notes->Append(all->key(index), all->value(index));
  }
  return notes;
}

Table with_lists_parsed(Table table, std::span<const std::string_view> names) {
  Columns columns(table, "row");
  for (const std::string_view name : names) {
    if (!columns.has(name)) continue;
    const tpc::LabelLists& lists = columns.get_lists(name);
    table = with_columns(table, TableBuilder().add_lists(std::string(name), lists.offsets, lists.values).table());
  }
  return table;
}

/// Null if the flat formats have none for it.
std::shared_ptr<arrow::DataType> flat_type_for(const arrow::DataType& type) {
  const arrow::Type::type id = type.id();
  if (id == arrow::Type::BOOL) return arrow::uint8();
  if (id == arrow::Type::HALF_FLOAT) return arrow::float32();
  if (arrow::is_numeric(id)) return type.GetSharedPtr();
  if (arrow::is_string(id) || id == arrow::Type::STRING_VIEW || id == arrow::Type::DICTIONARY) return arrow::utf8();
  if (arrow::is_list(id) && arrow::is_integer(type.field(0)->type()->id())) return arrow::large_list(arrow::int64());
  return nullptr;
}

}  // namespace

Table load_whole_table(const TableSource& source, std::span<const std::string_view> texts,
                       std::span<const std::string_view> lists) {
  if (const Table* table = std::get_if<Table>(&source))
    return with_lists_parsed((*table)->ReplaceSchemaMetadata(own_notes((*table)->schema()->metadata())), lists);
  std::vector<WantedColumn> wanted{other_columns, {"file", false, WantedColumn::Type::text}};
  for (const std::string_view name : texts) wanted.push_back({name, true, WantedColumn::Type::text});
  for (const std::string_view name : lists) wanted.push_back({name, false, WantedColumn::Type::text});
  const auto& path = std::get<std::filesystem::path>(source);
  return naming(path.string(), [&] {
    Table table = with_lists_parsed(read_any_table(path, wanted), lists);
    if (format_of(path) != Format::parquet) return table;
    return table->ReplaceSchemaMetadata(own_notes(parquet::ReadMetaData(open_file(path))->key_value_metadata()));
  });
}

Table with_columns(Table table, const Table& more) {
  for (int index = 0; index < more->num_columns(); ++index) {
    const auto& field = more->field(index);
    int place = 0;
    while (place < table->num_columns() && plain_name(table->field(place)->name()) != field->name()) ++place;
    table = checked(place < table->num_columns() ? table->SetColumn(place, field, more->column(index))
                                                 : table->AddColumn(place, field, more->column(index)));
  }
  return table;
}

Table writable_as(const Table& table, const std::filesystem::path& path) {
  const Format format = path == "-" ? Format::csv : format_of(path);
  if (format == Format::parquet) return table;
  Table flat = table;
  for (int index = 0; index < table->num_columns(); ++index) {
    const std::string& name = table->field(index)->name();
    const auto type = flat_type_for(*table->field(index)->type());
    if (!type || (format != Format::csv && table->column(index)->null_count() > 0)) {
      throw InputError(std::format("{}: it cannot hold the column {}, which has {}; write Parquet", path.string(), name,
                                   type ? "nulls" : "the type " + table->field(index)->type()->ToString()));
    }
    arrow::Datum column = checked<InputError>(arrow::compute::Cast(table->column(index), type));
    // In this form the CSV writer quotes text, and disarms names of files.
    if (type->id() == arrow::Type::STRING && name != "type" && name != "built_as")
      column = checked(arrow::compute::DictionaryEncode(column));
    flat = checked(flat->SetColumn(index, arrow::field(name, column.type()), column.chunked_array()));
  }
  return flat;
}

}  // namespace driftline::io
