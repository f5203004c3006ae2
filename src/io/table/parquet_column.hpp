#pragma once

#include <arrow/array/concatenate.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "driftline/error.hpp"
#include "io/file/arrow_status.hpp"
#include "io/table/limits.hpp"
#include "io/table/parquet_lists.hpp"

namespace driftline::io {

/// Reads a column through the whole file until it is asked to jump, and from then on a row group at a time.
class ParquetColumn {
 public:
  using Reader = std::shared_ptr<parquet::arrow::FileReader>;

  /// `group_ends` count rows from the start of the file. `open_group` gives a reader that sees only one group.
  ParquetColumn(Reader file, int field, const std::vector<std::int64_t>& group_ends,
                std::function<Reader(int)> open_group, bool has_long_lists)
      : field_(field), has_long_lists_(has_long_lists), group_ends_(group_ends), open_group_(std::move(open_group)) {
    find_huge_groups(*file);
    use(std::move(file));
  }

  std::shared_ptr<arrow::Array> read(std::int64_t rows) {
    for (const int group : huge_groups_) {
      if (rows > 0 && group >= group_of(next_) && group <= group_of(next_ + rows - 1))
        throw InputError(std::format("a row of row group {} has values over the limit of {}", group, max_list_length));
    }
    arrow::ArrayVector chunks;
    do {
      if (next_ == end_ && rows > 0) go_to_group_of(next_);
      const std::int64_t count = std::min(rows, end_ - next_);
      const std::shared_ptr<arrow::ChunkedArray> batch = rows_(count);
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
  /// Arrow loads a row whole. The footer only counts the values of a row group, but some row has at least the mean.
  void find_huge_groups(const parquet::arrow::FileReader& file) {
    const parquet::arrow::SchemaField* leaf = &file.manifest().schema_fields[field_];
    while (!leaf->children.empty()) leaf = &leaf->children.front();
    const auto footer = file.parquet_reader()->metadata();
    for (int index = 0; leaf->level_info.rep_level > 0 && index < footer->num_row_groups(); ++index) {
      const auto group = footer->RowGroup(index);
      if (group->num_rows() <= 0 || leaf->column_index >= group->num_columns()) continue;
      if (std::cmp_greater(group->ColumnChunk(leaf->column_index)->num_values() / group->num_rows(), max_list_length))
        huge_groups_.push_back(index);
    }
  }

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
    rows_ = {};
    reader_ = std::move(reader);
    if (has_long_lists_) rows_ = parquet_lists(*reader_, field_);
    if (rows_) return;
    std::unique_ptr<parquet::arrow::ColumnReader> column;
    checked<InputError>(reader_->GetColumn(field_, &column));
    rows_ = [own = std::shared_ptr(std::move(column))](std::int64_t count) {
      std::shared_ptr<arrow::ChunkedArray> batch;
      checked<InputError>(own->NextBatch(count, &batch));
      return batch;
    };
  }

  int field_;
  bool has_long_lists_;
  const std::vector<std::int64_t>& group_ends_;
  std::function<Reader(int)> open_group_;
  std::vector<int> huge_groups_;
  Reader reader_;
  ParquetRows rows_;
  std::int64_t next_ = 0;
  std::int64_t end_ = INT64_MAX;
};

}  // namespace driftline::io
