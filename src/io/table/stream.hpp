#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "driftline/io/table.hpp"

// Tables that pass through memory a few rows at a time, whatever their format.

namespace driftline::io {

/// Gives the next `rows` rows of one column. It must not outlive its ColumnSource.
using ColumnStream = std::function<std::shared_ptr<arrow::Array>(std::int64_t rows)>;

class ColumnSource {
 public:
  virtual ~ColumnSource() = default;

  [[nodiscard]] virtual std::int64_t rows() const = 0;
  [[nodiscard]] virtual std::vector<std::string> names() const = 0;
  /// Empty if there is no column of exactly this name. Columns that are not opened cost nothing.
  virtual ColumnStream open(const std::string& name) = 0;
};

class RowSink {
 public:
  virtual ~RowSink() = default;

  /// The rows have the schema that the sink was made with.
  virtual void append(const arrow::Table& rows) = 0;
  virtual void close() = 0;
};

}  // namespace driftline::io
