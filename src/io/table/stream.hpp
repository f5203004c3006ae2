#pragma once

#include <arrow/type_fwd.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "driftline/io/table.hpp"

// Tables that pass through memory a few rows at a time, whatever their format.

namespace driftline::io {

/// One column, read from the front. It must not outlive its ColumnSource.
class ColumnStream {
 public:
  /// Passes over as many of these rows as the format can without reading, and returns how many are left.
  using Jump = std::function<std::int64_t(std::int64_t rows)>;

  ColumnStream() = default;
  template <class Read>
    requires(!std::is_same_v<Read, ColumnStream> && std::is_invocable_v<Read&, std::int64_t>)
  ColumnStream(Read read, Jump jump = {}) : read_(std::move(read)), jump_(std::move(jump)) {}

  explicit operator bool() const { return static_cast<bool>(read_); }
  /// The next rows.
  std::shared_ptr<arrow::Array> operator()(std::int64_t rows) const { return read_(rows); }

  /// Rows that must be read to be passed take memory `step` at a time.
  void skip(std::int64_t rows, std::int64_t step) const {
    for (std::int64_t left = jump_ && rows > 0 ? jump_(rows) : rows; left > 0; left -= step)
      read_(std::min(left, step));
  }

 private:
  std::function<std::shared_ptr<arrow::Array>(std::int64_t)> read_;
  Jump jump_;
};

/// The Jump of a format that can read any row, whose stream keeps its place in `next`.
inline ColumnStream::Jump moving(const std::shared_ptr<std::int64_t>& next) {
  return [next](std::int64_t rows) {
    *next += rows;
    return 0;
  };
}

class ColumnSource {
 public:
  virtual ~ColumnSource() = default;

  [[nodiscard]] virtual std::int64_t rows() const = 0;
  [[nodiscard]] virtual std::vector<std::string> names() const = 0;
  /// Whether its streams may be read at the same time, each by one thread.
  [[nodiscard]] virtual bool reads_side_by_side() const { return false; }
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
