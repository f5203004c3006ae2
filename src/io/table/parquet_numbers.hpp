#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace parquet {
class ParquetFileReader;
}

namespace driftline::io {

/// Decodes a Parquet file's columns of plain numbers straight into the caller's memory and type.
class ParquetNumbers {
 public:
  /// Fills `values` from the row `first` on, which is quickest where the last call ended. Throws InputError for a
  /// null, for a value that does not fit and for damage, without the place: a ColumnStream can tell that.
  template <class T>
  using Column = std::function<void(std::int64_t first, std::span<T> values)>;

  /// For a file that open_parquet() accepts.
  explicit ParquetNumbers(const std::filesystem::path& path);
  ~ParquetNumbers();

  /// They count rows from the start of the file.
  [[nodiscard]] const std::vector<std::int64_t>& group_ends() const { return group_ends_; }

  /// Throws InputError unless the column holds integers, floats or doubles. It must not outlive this object. Columns
  /// may be opened and read side by side, each by one thread.
  template <class T>
  [[nodiscard]] Column<T> open(const std::string& name) const;

 private:
  std::unique_ptr<parquet::ParquetFileReader> file_;
  std::shared_ptr<arrow::Schema> schema_;
  std::vector<std::int64_t> group_ends_;
};

}  // namespace driftline::io
