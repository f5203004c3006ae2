#include "driftline/io/table_writer.hpp"

#include <arrow/table.h>
#include <arrow/util/byte_size.h>

#include <utility>

#include "io/file/arrow_status.hpp"
#include "io/table/formats.hpp"

namespace driftline::io {

TableWriter::TableWriter(std::filesystem::path path, std::int64_t patience)
    : path_(std::move(path)), patience_(patience) {}

TableWriter::~TableWriter() = default;

void TableWriter::append(const Table& table) {
  waiting_.push_back(table);
  patience_ -= arrow::util::TotalBufferSize(*table);
  if (patience_ < 0 && path_ != "-" && (format_of(path_) == Format::parquet || format_of(path_) == Format::csv))
    writing(path_, [&] { flush(); });
}

void TableWriter::flush() {
  if (!sink_) {
    no_rows_ = checked(arrow::Table::MakeEmpty(concatenate(waiting_)->schema()));
    file_ = std::make_unique<PendingFile>(path_);
    sink_ = format_of(path_) == Format::csv ? create_csv(file_->open())
                                            : create_parquet(file_->open(), *no_rows_->schema());
  }
  for (const Table& table : std::exchange(waiting_, {})) {
    const auto rows = arrow::PromoteTableToSchema(table, no_rows_->schema());
    if (!rows.ok())
      throw InputError("a later input has columns that the first ones lack; give it a run of its own, or --no-labels");
    sink_->append(**rows);
  }
}

void TableWriter::commit() {
  if (!sink_) {
    write_table(concatenate(waiting_), path_);
    return;
  }
  writing(path_, [&] {
    sink_->close();
    file_->commit();
  });
}

}  // namespace driftline::io
