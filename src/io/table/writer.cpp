#include "driftline/io/table_writer.hpp"

#include <arrow/io/stdio.h>
#include <arrow/table.h>
#include <arrow/util/byte_size.h>
#include <arrow/util/key_value_metadata.h>

#include <iostream>
#include <utility>

#include "io/file/arrow_status.hpp"
#include "io/table/formats.hpp"
#include "io/table/parquet_packer.hpp"
#include "io/table/spool.hpp"

namespace driftline::io {

TableWriter::TableWriter(std::filesystem::path path, std::int64_t patience, bool any_columns)
    : path_(std::move(path)), patience_(patience), any_columns_(any_columns) {}

TableWriter::~TableWriter() = default;

void TableWriter::settle_columns() {
  if (!is_standard_output() && format_of(path_) == Format::parquet) patience_ = 0;
}

void TableWriter::append(const Table& table) {
  // Arrow's own objects, which outweigh the values of a small table.
  constexpr std::int64_t bytes_per_column = 512;
  waiting_.push_back(table);
  rows_ += table->num_rows();
  patience_ -= arrow::util::TotalBufferSize(*table) + bytes_per_column * table->num_columns();
  if (patience_ < 0) writing(path_, [&] { flush(); });
}

void TableWriter::flush() {
  const std::vector<Table> tables = std::exchange(waiting_, {});
  if (!sink_) {
    for (const Table& table : tables) {
      const Table columns = checked(arrow::Table::MakeEmpty(table->schema()));
      no_rows_ = no_rows_ ? checked(arrow::Table::MakeEmpty(concatenate({{no_rows_, columns}})->schema())) : columns;
    }
  }
  if (!sink_ && !spool_) {
    if (!is_standard_output()) file_ = std::make_unique<PendingFile>(path_);
    if (file_ && !any_columns_ && (format_of(path_) == Format::parquet || format_of(path_) == Format::csv)) {
      open_sink();
    } else {
      spool_ = std::make_unique<Spool>(file_ ? file_->path().parent_path() : std::filesystem::temp_directory_path());
    }
  }
  for (const Table& table : tables) spool_ ? spool_->append(table) : write(table);
}

void TableWriter::open_sink() {
  if (is_standard_output()) {
    sink_ = create_csv(std::make_shared<arrow::io::StdoutStream>());
    return;
  }
  const arrow::Schema& schema = *no_rows_->schema();
  const std::string tree = schema.metadata() ? schema.metadata()->Get("driftline.table").ValueOr("table") : "table";
  switch (format_of(path_)) {
    case Format::parquet:
      sink_ = packing_threads_ ? create_packed_parquet(file_->open(), schema, *packing_threads_)
                               : create_parquet(file_->open(), schema);
      break;
    case Format::csv: sink_ = create_csv(file_->open(), separator_for(path_)); break;
    case Format::npy: sink_ = create_npy(file_->open(), schema, rows_); break;
    case Format::root: sink_ = root_format().create(file_->path(), tree, schema); break;
  }
}

void TableWriter::write(const Table& table) {
  const auto rows = arrow::PromoteTableToSchema(table, no_rows_->schema());
  if (!rows.ok())
    throw InputError("a later input has columns that the first ones lack; give it a run of its own, or --no-labels");
  sink_->append(**rows);
}

void TableWriter::finish() {
  if (finished_) return;
  writing(path_, [&] {
    if (!no_rows_) {
      const Table whole = concatenate(std::exchange(waiting_, {}));
      if (!is_standard_output()) file_ = std::make_unique<PendingFile>(path_);
      if (file_ && format_of(path_) == Format::parquet && !packing_threads_) {
        const OutputStream stream = file_->open();
        write_parquet(whole, stream);
        checked(stream->Close());
        return;
      }
      no_rows_ = whole->Slice(0, 0);
      open_sink();
      sink_->append(*whole);
    } else if (spool_) {
      open_sink();
      spool_->replay([&](const Table& table) { write(table); });
    }
    sink_->close();
  });
  if (is_standard_output() && !std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  finished_ = true;
}

void TableWriter::commit() {
  finish();
  if (file_) writing(path_, [&] { file_->commit(); });
}

}  // namespace driftline::io
