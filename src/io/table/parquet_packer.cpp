#include "io/table/parquet_packer.hpp"

#include <arrow/array.h>
#include <arrow/array/concatenate.h>
#include <arrow/ipc/writer.h>
#include <arrow/table.h>
#include <arrow/util/base64.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/schema.h>
#include <parquet/column_writer.h>
#include <parquet/exception.h>
#include <parquet/file_writer.h>

#include "core/executor.hpp"
#include "io/file/arrow_status.hpp"
#include "io/table/parquet_page.hpp"

namespace driftline::io {
namespace {

/// A definition level counts how many of the nested fields are there, and that of repetition is 0 where a row starts.
struct ValueLevels {
  std::vector<std::int16_t> definitions;
  std::vector<std::int16_t> repetitions;
};

ValueLevels levels_of_lists(const arrow::LargeListArray& lists, const arrow::Array& items) {
  ValueLevels levels;
  for (std::int64_t row = 0, item = 0; row < lists.length(); ++row) {
    const std::int64_t end = item + (lists.IsNull(row) ? 0 : lists.value_length(row));
    if (item == end) levels.definitions.push_back(lists.IsNull(row) ? 0 : 1);
    for (; item < end; ++item) levels.definitions.push_back(items.IsNull(item) ? 2 : 3);
    levels.repetitions.push_back(0);
    levels.repetitions.resize(levels.definitions.size(), 1);
  }
  return levels;
}

/// For what page_of_numbers() does not take.
void write_by_library(std::shared_ptr<arrow::Array> values, parquet::ColumnWriter& writer) {
  ValueLevels levels;
  if (const auto lists = std::dynamic_pointer_cast<arrow::LargeListArray>(values)) {
    values = checked(lists->Flatten());
    levels = levels_of_lists(*lists, *values);
  } else {
    for (std::int64_t row = 0; row < values->length(); ++row) levels.definitions.push_back(values->IsNull(row) ? 0 : 1);
  }
  parquet::ArrowWriteContext context(arrow::default_memory_pool(), parquet::default_arrow_writer_properties().get());
  checked(writer.WriteArrow(levels.definitions.data(), levels.repetitions.empty() ? nullptr : levels.repetitions.data(),
                            std::ssize(levels.definitions), *values, &context, true));
}

/// Parquet's library reports a full disk by an exception of its own.
template <class Action>
void with_plain_errors(Action action) {
  try {
    action();
  } catch (const parquet::ParquetStatusException& error) {
    checked(error.status());
    throw;
  }
}

class ParquetPacker final : public RowSink {
 public:
  ParquetPacker(OutputStream stream, const arrow::Schema& schema, int threads)
      : stream_(std::move(stream)),
        executor_(threads),
        metadata_(schema.metadata() ? schema.metadata()->Copy() : std::make_shared<arrow::KeyValueMetadata>()) {
    parquet::WriterProperties::Builder properties;
    properties.compression(arrow::Compression::ZSTD)->disable_dictionary();
    for (const auto& field : schema.fields()) {
      if (field->type()->id() == arrow::Type::DICTIONARY) properties.enable_dictionary(field->name());
    }
    properties_ = properties.build();
    checked(parquet::arrow::ToParquetSchema(&schema, *properties_, &columns_));
    footer_ = parquet::FileMetaDataBuilder::Make(columns_.get(), properties_);
    // Where Arrow's readers find the types that Parquet does not tell apart.
    metadata_->Append("ARROW:schema",
                      arrow::util::base64_encode(checked(arrow::ipc::SerializeSchema(schema))->ToString()));
    checked(stream_->Write("PAR1"));
  }

  void append(const arrow::Table& rows) override {
    // Tuned: a stream of one byte of each value is one block of zstd, with a Huffman code of its own.
    constexpr std::int64_t group_rows = 1 << 17;
    for (std::int64_t first = 0; first < rows.num_rows();) {
      const std::int64_t count = waiting_.emplace_back(rows.Slice(first, group_rows - waiting_rows_))->num_rows();
      first += count;
      waiting_rows_ += count;
      if (waiting_rows_ == group_rows) with_plain_errors([&] { write_group(); });
    }
  }

  void close() override {
    with_plain_errors([&] {
      if (waiting_rows_ > 0) write_group();
      parquet::WriteFileMetaData(*footer_->Finish(metadata_), stream_.get());
    });
    checked(stream_->Close());
  }

 private:
  void write_group() {
    const Table rows = checked(arrow::ConcatenateTables(std::exchange(waiting_, {})));
    std::vector<std::optional<parquet::DataPageV1>> pages(rows->num_columns());
    executor_.for_each(pages.size(), [&](std::size_t index) {
      const auto column = static_cast<int>(index);
      pages[index] = page_of_numbers(*rows->column(column), *columns_->Column(column));
    });
    parquet::RowGroupMetaDataBuilder& group = *footer_->AppendRowGroup();
    std::int64_t bytes = 0;
    for (int column = 0; column < rows->num_columns(); ++column)
      bytes += write_chunk(*rows->column(column), pages[column], *group.NextColumnChunk());
    group.set_num_rows(std::exchange(waiting_rows_, 0));
    group.Finish(bytes);
  }

  /// Returns its bytes before compression.
  std::int64_t write_chunk(const arrow::ChunkedArray& values, const std::optional<parquet::DataPageV1>& page,
                           parquet::ColumnChunkMetaDataBuilder& chunk) {
    auto pages = parquet::PageWriter::Open(stream_, arrow::Compression::ZSTD, &chunk, -1, -1,
                                           arrow::default_memory_pool(), /*buffered_row_group=*/false, nullptr, nullptr,
                                           /*page_write_checksum_enabled=*/true);
    if (!page) {
      const auto writer = parquet::ColumnWriter::Make(&chunk, std::move(pages), properties_.get());
      write_by_library(checked(arrow::Concatenate(values.chunks())), *writer);
      return writer->Close();
    }
    const std::int64_t bytes = pages->WriteDataPage(*page);
    chunk.SetStatistics(page->statistics());
    pages->Close(/*has_dictionary=*/false, /*fallback=*/false);
    return bytes;
  }

  OutputStream stream_;
  Executor executor_;
  std::shared_ptr<arrow::KeyValueMetadata> metadata_;
  std::shared_ptr<parquet::WriterProperties> properties_;
  std::shared_ptr<parquet::SchemaDescriptor> columns_;
  std::unique_ptr<parquet::FileMetaDataBuilder> footer_;
  std::vector<Table> waiting_;
  std::int64_t waiting_rows_ = 0;
};

}  // namespace

std::unique_ptr<RowSink> create_packed_parquet(const OutputStream& stream, const arrow::Schema& schema, int threads) {
  return std::make_unique<ParquetPacker>(stream, schema, threads);
}

}  // namespace driftline::io
