#pragma once

#include <arrow/array.h>
#include <arrow/table.h>

#include <map>
#include <string>
#include <utility>

#include "io/table/stream.hpp"

namespace driftline::io {

/// A file's own spelling of each of some plain names.
using ColumnNames = std::map<std::string, std::string>;

/// Any rows of some columns, under their plain names. It is quickest from front to back.
class RowCursor {
 public:
  RowCursor(ColumnSource& source, ColumnNames names) : source_(source), names_(std::move(names)) {}

  Table read(std::int64_t first, std::int64_t rows) {
    constexpr std::int64_t rows_per_skip = 1 << 20;
    std::int64_t next = std::exchange(next_, INT64_MAX);  // After an error the streams are opened anew.
    if (first < next) {
      for (const auto& [plain, name] : names_) streams_[plain] = source_.open(name);
      next = 0;
    }
    arrow::FieldVector fields;
    arrow::ArrayVector arrays;
    for (const auto& [plain, stream] : streams_) {
      stream.skip(first - next, rows_per_skip);
      fields.push_back(arrow::field(plain, arrays.emplace_back(stream(rows))->type()));
    }
    next_ = first + rows;
    return arrow::Table::Make(arrow::schema(fields), arrays);
  }

 private:
  ColumnSource& source_;
  ColumnNames names_;
  std::map<std::string, ColumnStream> streams_;
  std::int64_t next_ = INT64_MAX;
};

}  // namespace driftline::io
