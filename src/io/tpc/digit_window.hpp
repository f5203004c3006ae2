#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "core/arena.hpp"
#include "core/executor.hpp"
#include "driftline/tpc/digits.hpp"
#include "io/table/parquet_numbers.hpp"
#include "io/table/row_cursor.hpp"

namespace driftline::io {

/// Some rows of a Parquet file's digits, all of one sector and in order of time, in memory that is used again.
/// Throws InputError, without a place, at digits that are faulty or in another order.
class DigitWindow {
 public:
  DigitWindow(ColumnSource& source, const ParquetNumbers& numbers, const ColumnNames& names);

  /// Empties the window, and moves it to the row `first`.
  void start(std::int64_t first, std::uint8_t sector);
  void drop_before(int time);
  void extend(std::int64_t rows, const Executor& executor);

  /// The row after the window's last.
  [[nodiscard]] std::int64_t end() const { return end_; }
  [[nodiscard]] int latest_time() const { return latest_time_; }
  [[nodiscard]] tpc::DigitView view() const;

 private:
  template <class T>
  struct Column {
    ParquetNumbers::Column<T> read;
    Arena memory;
    std::span<T> values;

    /// Keeps the first `size` values, and returns the room behind them.
    std::span<T> room(std::size_t size, std::size_t more) {
      constexpr std::size_t least = 1 << 22;  // What is never touched costs nothing.
      if (size + more > values.size()) {
        Arena larger;
        const std::size_t capacity = std::max(least, 2 * (size + more));
        const std::span<T> moved(larger.take<T>(capacity), capacity);
        std::ranges::copy(values.first(size), moved.begin());
        memory = std::move(larger);
        values = moved;
      }
      return values.subspan(size, more);
    }
  };

  void add_times(std::size_t rows);
  void add_labels(RowCursor& cursor, std::int64_t rows);

  Column<std::uint8_t> sector_;
  Column<std::uint16_t> row_;
  Column<std::uint16_t> pad_;
  Column<std::int32_t> time_;
  Column<float> charge_;
  std::optional<RowCursor> label_cursor_;
  tpc::LabelLists labels_;
  std::uint8_t sector_number_ = 0;
  std::size_t size_ = 0;
  std::int64_t end_ = 0;
  int latest_time_ = 0;
};

}  // namespace driftline::io
