#include <arrow/array/array_binary.h>
#include <arrow/array/array_dict.h>
#include <arrow/array/array_nested.h>
#include <arrow/array/array_primitive.h>
#include <arrow/array/builder_binary.h>
#include <arrow/csv/writer.h>
#include <arrow/table.h>

#include <utility>

#include "core/text.hpp"
#include "io/file/arrow_status.hpp"
#include "io/table/formats.hpp"

namespace driftline::io {
namespace {

/// Lists of integers become text, separated by spaces.
std::shared_ptr<arrow::ChunkedArray> as_text(const arrow::ChunkedArray& column) {
  arrow::LargeStringBuilder builder;
  for (const auto& chunk : column.chunks()) {
    const auto& lists = dynamic_cast<const arrow::LargeListArray&>(*chunk);
    const auto& values = dynamic_cast<const arrow::Int64Array&>(*lists.values());
    for (std::int64_t row = 0; row < lists.length(); ++row) {
      std::string text;
      for (auto index = lists.value_offset(row); index < lists.value_offset(row + 1); ++index) {
        text.append(text.empty() ? "" : " ").append(std::to_string(values.Value(index)));
      }
      checked(builder.Append(text));
    }
  }
  return std::make_shared<arrow::ChunkedArray>(checked(builder.Finish()));
}

std::shared_ptr<arrow::ChunkedArray> as_inert_paths(const arrow::ChunkedArray& column) {
  arrow::ArrayVector chunks;
  for (const auto& chunk : column.chunks()) {
    const auto& files = dynamic_cast<const arrow::DictionaryArray&>(*chunk);
    arrow::StringBuilder paths;
    for (const auto name : dynamic_cast<const arrow::StringArray&>(*files.dictionary()))
      checked(paths.Append(inert_path(name.value_or(""))));
    chunks.push_back(std::make_shared<arrow::DictionaryArray>(files.type(), files.indices(), checked(paths.Finish())));
  }
  return std::make_shared<arrow::ChunkedArray>(chunks, column.type());
}

void write_rows(const arrow::Table& table, const OutputStream& stream, char separator, bool with_header) {
  auto options = arrow::csv::WriteOptions::Defaults();
  options.delimiter = separator;
  options.include_header = with_header;
  options.quoting_header = options.quoting_style = arrow::csv::QuotingStyle::None;
  Table flat = table.Slice(0);
  for (int index = 0; index < table.num_columns(); ++index) {
    const auto& field = table.field(index);
    if (field->type()->id() == arrow::Type::LARGE_LIST) {
      flat = checked(flat->SetColumn(index, field->WithType(arrow::large_utf8()), as_text(*table.column(index))));
    } else if (field->type()->id() == arrow::Type::DICTIONARY) {
      options.quoting_style = arrow::csv::QuotingStyle::Needed;  // File names may hold anything.
      if (field->name() == "file") flat = checked(flat->SetColumn(index, field, as_inert_paths(*table.column(index))));
    }
  }
  checked(arrow::csv::WriteCSV(*flat, options, stream.get()));
}

class CsvSink final : public RowSink {
 public:
  CsvSink(OutputStream stream, char separator) : stream_(std::move(stream)), separator_(separator) {}

  void append(const arrow::Table& rows) override {
    write_rows(rows, stream_, separator_, std::exchange(needs_header_, false));
  }
  void close() override { checked(stream_->Close()); }

 private:
  OutputStream stream_;
  char separator_;
  bool needs_header_ = true;
};

}  // namespace

std::string inert_path(std::string_view path) {
  const bool is_formula = trimmed(path, " \n").find_first_of("=+-@\t\r") == 0;
  return (is_formula ? "./" : "") + std::string(path);
}

std::unique_ptr<RowSink> create_csv(const OutputStream& stream, char separator) {
  return std::make_unique<CsvSink>(stream, separator);
}

}  // namespace driftline::io
