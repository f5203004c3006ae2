#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "driftline/io/table.hpp"

namespace driftline::io {

class PendingFile;
class RowSink;
class Spool;

/// Writes tables one after the other into a file, which appears at commit() or not at all. The path "-" is CSV on
/// standard output.
class TableWriter {
 public:
  static constexpr std::int64_t default_patience = std::int64_t{32} << 20;

  /// Tables wait in memory up to `patience` bytes. From then on Parquet and CSV files are written as the tables come,
  /// and none may bring a new column. For other outputs, or with `any_columns`, they go on waiting in a temporary file.
  explicit TableWriter(std::filesystem::path path, std::int64_t patience = default_patience, bool any_columns = false);
  ~TableWriter();

  /// Before the first table. Parquet is then encoded for measured numbers, on up to so many threads.
  void pack_numbers(int threads) { packing_threads_ = threads; }
  /// Says that no later table brings a new column, so that those for a Parquet file need not wait.
  void settle_columns();

  void append(const Table& table);
  /// Does all of commit() but make the file appear, so that several can appear together.
  void finish();
  /// After at least one table.
  void commit();

 private:
  [[nodiscard]] bool is_standard_output() const { return path_ == "-"; }
  void flush();
  void open_sink();
  void write(const Table& table);

  std::filesystem::path path_;
  std::int64_t patience_;
  bool any_columns_;
  std::optional<int> packing_threads_;
  bool finished_ = false;
  std::int64_t rows_ = 0;
  std::vector<Table> waiting_;
  Table no_rows_;  ///< Has the columns of all that no longer waits in memory.
  std::unique_ptr<PendingFile> file_;
  std::unique_ptr<Spool> spool_;
  std::unique_ptr<RowSink> sink_;
};

}  // namespace driftline::io
