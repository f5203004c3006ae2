// Metadata and columns that say where a table's rows came from.
#include <arrow/array/array_dict.h>
#include <arrow/array/util.h>
#include <arrow/scalar.h>
#include <arrow/table.h>
#include <arrow/util/key_value_metadata.h>
#include <arrow/util/utf8.h>

#include <algorithm>
#include <format>

#include "driftline/io/table.hpp"
#include "driftline/version.hpp"
#include "io/file/arrow_status.hpp"
#include "io/table/formats.hpp"

namespace driftline::io {
namespace {

Table with_first_column(const Table& table, const std::string& name, const std::shared_ptr<arrow::Array>& column) {
  return checked(
      table->AddColumn(0, arrow::field(name, column->type()), std::make_shared<arrow::ChunkedArray>(column)));
}

}  // namespace

std::string as_utf8(std::string_view bytes) {
  constexpr std::size_t longest_character = 4;
  arrow::util::InitializeUTF8();
  std::string text;
  while (!bytes.empty()) {
    std::size_t length = std::min(longest_character, bytes.size());
    while (!arrow::util::ValidateUTF8(bytes.substr(0, length))) --length;
    text += length > 0 ? std::string(bytes.substr(0, length))
                       : std::format("\\x{:02x}", static_cast<std::uint8_t>(bytes[0]));
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

Table with_provenance(const Table& table, const std::string& settings) {
  const auto provenance =
      arrow::key_value_metadata({"driftline.format_version", "driftline.version", "driftline.settings"},
                                {std::to_string(format_version), std::string(version()), as_utf8(settings)});
  const auto& earlier = table->schema()->metadata();
  return table->ReplaceSchemaMetadata(earlier ? earlier->Merge(*provenance) : provenance);
}

Table with_file_column(const Table& table, const std::filesystem::path& file) {
  const auto zeros = checked(arrow::MakeArrayFromScalar(arrow::Int32Scalar(0), table->num_rows()));
  const auto name = checked(arrow::MakeArrayFromScalar(arrow::StringScalar(as_utf8(file.string())), 1));
  return with_first_column(table, "file", checked(arrow::DictionaryArray::FromArrays(zeros, name)));
}

Table with_entry_column(const Table& table, std::optional<std::int64_t> entry) {
  if (!entry) return table;
  return with_first_column(table, "entry",
                           checked(arrow::MakeArrayFromScalar(arrow::Int64Scalar(*entry), table->num_rows())));
}

}  // namespace driftline::io
