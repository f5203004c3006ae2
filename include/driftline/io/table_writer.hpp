#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "driftline/io/table.hpp"

namespace driftline::io {

class PendingFile;
class RowSink;

/// Writes tables one after the other into a file, which appears at commit() or not at all.
class TableWriter {
 public:
  /// Tables wait in memory up to `patience` bytes, and until then a later one may bring a new column. Only Parquet
  /// and CSV files are written before commit().
  explicit TableWriter(std::filesystem::path path, std::int64_t patience = std::int64_t{32} << 20);
  ~TableWriter();

  void append(const Table& table);
  /// After at least one table.
  void commit();

 private:
  void flush();

  std::filesystem::path path_;
  std::int64_t patience_;
  std::vector<Table> waiting_;
  Table no_rows_;  ///< Has the columns of what has been written.
  std::unique_ptr<PendingFile> file_;
  std::unique_ptr<RowSink> sink_;
};

}  // namespace driftline::io
