#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/writer.h>
#include <parquet/metadata.h>

#include <algorithm>

#include "driftline/error.hpp"
#include "io/file/arrow_status.hpp"
#include "io/file/content.hpp"
#include "io/table/formats.hpp"
#include "io/table/parquet_column.hpp"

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
  explicit ParquetSource(const std::filesystem::path& path, bool has_long_lists = false)
      : has_long_lists_(has_long_lists), file_(open_file(path)), reader_(reader_of(nullptr)) {
    checked<InputError>(reader_->GetSchema(&schema_));
    if (rows() < 0) throw InputError("the footer is damaged");
    const auto footer = reader_->parquet_reader()->metadata();
    std::int64_t end = 0;
    for (int group = 0; group < footer->num_row_groups(); ++group) {
      const std::int64_t count = footer->RowGroup(group)->num_rows();
      if (count < 0 || count > INT64_MAX - end) throw InputError("the footer is damaged");
      group_ends_.push_back(end += count);
    }
  }

  [[nodiscard]] std::int64_t rows() const override { return reader_->parquet_reader()->metadata()->num_rows(); }

  [[nodiscard]] std::vector<std::string> names() const override { return schema_->field_names(); }
  [[nodiscard]] const arrow::FieldVector& fields() const { return schema_->fields(); }

  [[nodiscard]] bool reads_side_by_side() const override { return true; }

  ColumnStream open(const std::string& name) override {
    const std::vector<int> fields = schema_->GetAllFieldIndices(name);
    if (fields.empty()) return {};
    if (fields.size() > 1) throw InputError("there is more than one column of this name");
    const auto column = std::make_shared<ParquetColumn>(
        reader_, fields.front(), group_ends_,
        [this](int group) { return reader_of(reader_->parquet_reader()->metadata()->Subset({group})); },
        has_long_lists_);
    return {std::bind_front(&ParquetColumn::read, column), std::bind_front(&ParquetColumn::jump, column)};
  }

 private:
  /// Without a footer, the file's own is read.
  [[nodiscard]] ParquetColumn::Reader reader_of(std::shared_ptr<parquet::FileMetaData> footer) const {
    // Unbuffered, a column is loaded a row group at a time, and that may be the whole file.
    parquet::ReaderProperties properties;
    properties.enable_buffered_stream();
    properties.set_page_checksum_verification(true);
    parquet::arrow::FileReaderBuilder builder;
    if (!footer) require_content(*file_, Content::parquet);
    checked<InputError>(builder.Open(file_, properties, std::move(footer)));
    return checked<InputError>(builder.Build());
  }

  bool has_long_lists_;
  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  ParquetColumn::Reader reader_;
  std::vector<std::int64_t> group_ends_;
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
    if (rows.num_rows() == 0) return;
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

std::unique_ptr<ColumnSource> open_parquet_events(const std::filesystem::path& path) {
  return std::make_unique<ParquetSource>(path, true);
}

std::unique_ptr<RowSink> create_parquet(const OutputStream& stream, const arrow::Schema& schema) {
  return std::make_unique<ParquetSink>(stream, schema);
}

Table read_parquet(const std::filesystem::path& path, Wanted wanted, const RowLimit& limit) {
  // Arrow reserves memory for all the rows that it is asked for, and a footer may claim any number.
  constexpr std::int64_t most_rows_on_trust = 1 << 26;
  ParquetSource source(path);
  if (limit.most < most_rows_on_trust) limit.require(source.rows());
  arrow::FieldVector fields;
  arrow::ChunkedArrayVector columns;
  for (const auto& field : source.fields()) {
    if (!is_wanted(field->name(), wanted)) continue;
    arrow::ArrayVector chunks;
    naming(field->name(), [&] {
      const ColumnStream next = source.open(field->name());
      for (std::int64_t left = source.rows(); left > 0; left -= most_rows_on_trust) {
        chunks.push_back(next(std::min(left, most_rows_on_trust)));
        limit.require(source.rows());  // The first rows have shown that the footer is not simply damaged.
      }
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
