#include <arrow/array/concatenate.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>
#include <parquet/metadata.h>

#include <algorithm>

#include "driftline/error.hpp"
#include "io/file/arrow_status.hpp"
#include "io/file/content.hpp"
#include "io/table/formats.hpp"

namespace driftline::io {
namespace {

std::shared_ptr<parquet::ArrowWriterProperties> keeping_metadata() {
  // Without the Arrow schema the table's metadata would not be written either.
  return parquet::ArrowWriterProperties::Builder().store_schema()->build();
}

parquet::WriterProperties::Builder compressed_and_checked() {
  parquet::WriterProperties::Builder builder;
  builder.compression(arrow::Compression::ZSTD)->enable_page_checksum();
  return builder;
}

class ParquetSource final : public ColumnSource {
 public:
  explicit ParquetSource(const std::filesystem::path& path) {
    // Unbuffered, a column is loaded a row group at a time, and that may be the whole file.
    parquet::ReaderProperties properties;
    properties.enable_buffered_stream();
    properties.set_page_checksum_verification(true);
    parquet::arrow::FileReaderBuilder builder;
    const auto file = open_file(path);
    require_content(*file, Content::parquet);
    checked<InputError>(builder.Open(file, properties));
    reader_ = checked<InputError>(builder.Build());
    checked<InputError>(reader_->GetSchema(&schema_));
    if (rows() < 0) throw InputError("the footer is damaged");
  }

  [[nodiscard]] std::int64_t rows() const override { return reader_->parquet_reader()->metadata()->num_rows(); }

  [[nodiscard]] std::vector<std::string> names() const override { return schema_->field_names(); }
  [[nodiscard]] const arrow::FieldVector& fields() const { return schema_->fields(); }

  ColumnStream open(const std::string& name) override {
    const std::vector<int> fields = schema_->GetAllFieldIndices(name);
    if (fields.empty()) return {};
    if (fields.size() > 1) throw InputError("there is more than one column of this name");
    std::unique_ptr<parquet::arrow::ColumnReader> opened;
    checked<InputError>(reader_->GetColumn(fields.front(), &opened));
    return [column = std::shared_ptr(std::move(opened)),
            left = rows_before_huge_list(fields.front())](std::int64_t count) mutable {
      if ((left -= count) < 0)
        throw InputError(std::format("a row in this row group has values over the limit of {}", max_list_length));
      std::shared_ptr<arrow::ChunkedArray> batch;
      checked<InputError>(column->NextBatch(count, &batch));
      if (!batch || batch->length() != count) throw InputError("the column ends early");
      checked<InputError>(batch->Validate());
      return batch->num_chunks() == 1 ? batch->chunk(0) : checked(arrow::Concatenate(batch->chunks()));
    };
  }

 private:
  /// Arrow loads a row whole. The footer only counts the values of a row group, but some row has at least the mean.
  [[nodiscard]] std::int64_t rows_before_huge_list(int field) const {
    const parquet::arrow::SchemaField* leaf = &reader_->manifest().schema_fields[field];
    while (!leaf->children.empty()) leaf = &leaf->children.front();
    const auto footer = reader_->parquet_reader()->metadata();
    std::int64_t rows = 0;
    for (int index = 0; leaf->level_info.rep_level > 0 && index < footer->num_row_groups(); ++index) {
      const auto group = footer->RowGroup(index);
      if (group->num_rows() <= 0 || leaf->column_index >= group->num_columns()) continue;
      if (std::cmp_greater(group->ColumnChunk(leaf->column_index)->num_values() / group->num_rows(), max_list_length))
        return rows;
      rows += std::min(group->num_rows(), INT64_MAX - rows);
    }
    return INT64_MAX;
  }

  std::unique_ptr<parquet::arrow::FileReader> reader_;
  std::shared_ptr<arrow::Schema> schema_;
};

class ParquetSink final : public RowSink {
 public:
  ParquetSink(OutputStream stream, const arrow::Schema& schema) : stream_(std::move(stream)) {
    // Coordinates and indices rarely repeat, so a dictionary would only cost time.
    const auto properties = compressed_and_checked().disable_dictionary()->build();
    writer_ = checked(parquet::arrow::FileWriter::Open(schema, arrow::default_memory_pool(), stream_, properties,
                                                       keeping_metadata()));
  }

  void append(const arrow::Table& rows) override {
    // Small rows share a row group, because each one adds kilobytes to the footer.
    constexpr std::int64_t full_group_bytes = 4 << 20;
    if (group_bytes_ >= full_group_bytes) {
      checked(writer_->NewBufferedRowGroup());
      group_bytes_ = 0;
    }
    checked(writer_->WriteRecordBatch(*checked(rows.CombineChunksToBatch())));
    group_bytes_ += arrow::util::TotalBufferSize(rows);
  }

  void close() override {
    checked(writer_->Close());
    checked(stream_->Close());
  }

 private:
  OutputStream stream_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  std::int64_t group_bytes_ = 0;
};

}  // namespace

std::unique_ptr<ColumnSource> open_parquet(const std::filesystem::path& path) {
  return std::make_unique<ParquetSource>(path);
}

std::unique_ptr<RowSink> create_parquet(const OutputStream& stream, const arrow::Schema& schema) {
  return std::make_unique<ParquetSink>(stream, schema);
}

Table read_parquet(const std::filesystem::path& path, Wanted wanted, const RowLimit& limit) {
  // Arrow reserves memory for all the rows that it is asked for, and a footer may claim any number.
  constexpr std::int64_t most_rows_on_trust = 1 << 26;
  ParquetSource source(path);
  limit.require(source.rows());
  arrow::FieldVector fields;
  arrow::ChunkedArrayVector columns;
  for (const auto& field : source.fields()) {
    if (!is_wanted(field->name(), wanted)) continue;
    arrow::ArrayVector chunks;
    naming(field->name(), [&] {
      const ColumnStream next = source.open(field->name());
      for (std::int64_t left = source.rows(); left > 0; left -= most_rows_on_trust)
        chunks.push_back(next(std::min(left, most_rows_on_trust)));
    });
    fields.push_back(field);
    columns.push_back(std::make_shared<arrow::ChunkedArray>(chunks, field->type()));
  }
  return arrow::Table::Make(arrow::schema(fields), columns);
}

void write_parquet(const Table& table, const OutputStream& stream) {
  const auto properties = compressed_and_checked().build();
  checked(parquet::arrow::WriteTable(*table, arrow::default_memory_pool(), stream,
                                     parquet::DEFAULT_MAX_ROW_GROUP_LENGTH, properties, keeping_metadata()));
}

}  // namespace driftline::io
