#pragma once

#include <arrow/array/concatenate.h>
#include <parquet/arrow/reader.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "driftline/error.hpp"
#include "io/file/arrow_status.hpp"

namespace driftline::io {

/// Reads a column through the whole file until it is asked to jump, and from then on a row group at a time.
class ParquetColumn {
 public:
  using Reader = std::shared_ptr<parquet::arrow::FileReader>;

  /// `group_ends` count rows from the start of the file. `open_group` gives a reader that sees only one group.
  ParquetColumn(Reader file, int field, const std::vector<std::int64_t>& group_ends,
                std::function<Reader(int)> open_group)
      : field_(field), group_ends_(group_ends), open_group_(std::move(open_group)) {
    use(std::move(file));
  }

  std::shared_ptr<arrow::Array> read(std::int64_t rows) {
    arrow::ArrayVector chunks;
    do {
      if (next_ == end_ && rows > 0) go_to_group_of(next_);
      const std::int64_t count = std::min(rows, end_ - next_);
      std::shared_ptr<arrow::ChunkedArray> batch;
      checked<InputError>(column_->NextBatch(count, &batch));
      if (!batch || batch->length() != count) throw InputError("the column ends early");
      checked<InputError>(batch->Validate());
      chunks.insert(chunks.end(), batch->chunks().begin(), batch->chunks().end());
      next_ += count;
      rows -= count;
    } while (rows > 0);
    return chunks.size() == 1 ? chunks.front() : checked(arrow::Concatenate(chunks));
  }

  /// As ColumnStream::Jump.
  std::int64_t jump(std::int64_t rows) {
    const std::int64_t target = next_ + rows;
    if (group_of(target) != group_of(next_)) go_to_group_of(target);
    return target - next_;
  }

 private:
  [[nodiscard]] int group_of(std::int64_t row) const {
    return static_cast<int>(std::ranges::upper_bound(group_ends_, row) - group_ends_.begin());
  }

  void go_to_group_of(std::int64_t row) {
    const int group = group_of(row);
    if (group == std::ssize(group_ends_)) throw InputError("the column ends early");
    use(open_group_(group));
    next_ = group == 0 ? 0 : group_ends_[group - 1];
    end_ = group_ends_[group];
  }

  void use(Reader reader) {
    column_.reset();
    reader_ = std::move(reader);
    checked<InputError>(reader_->GetColumn(field_, &column_));
  }

  int field_;
  const std::vector<std::int64_t>& group_ends_;
  std::function<Reader(int)> open_group_;
  Reader reader_;
  std::unique_ptr<parquet::arrow::ColumnReader> column_;
  std::int64_t next_ = 0;
  std::int64_t end_ = INT64_MAX;
};

}  // namespace driftline::io
