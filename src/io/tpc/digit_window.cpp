#include "io/tpc/digit_window.hpp"

#include <array>
#include <ranges>

#include "driftline/error.hpp"
#include "io/table/columns.hpp"

namespace driftline::io {

DigitWindow::DigitWindow(ColumnSource& source, const ParquetNumbers& numbers, const ColumnNames& names)
    : row_{numbers.open<std::uint16_t>(names.at("row"))},
      pad_{numbers.open<std::uint16_t>(names.at("pad"))},
      time_{numbers.open<std::int32_t>(names.at("time"))},
      charge_{numbers.open<float>(names.at("charge"))} {
  if (const auto labels = names.find("labels"); labels != names.end())
    label_cursor_.emplace(source, ColumnNames{*labels});
}

void DigitWindow::start(std::int64_t first, std::uint8_t sector) {
  sector_number_ = sector;
  size_ = 0;
  end_ = first;
  latest_time_ = 0;
  labels_.values.clear();
  labels_.offsets.assign(label_cursor_ ? 1 : 0, 0);
}

void DigitWindow::drop_before(int time) {
  const std::span<const std::int32_t> times = view().time;
  const std::ptrdiff_t count = std::ranges::lower_bound(times, time) - times.begin();
  if (count == 0) return;
  const auto drop = [&](auto& column) { std::shift_left(column.values.data(), column.values.data() + size_, count); };
  drop(row_);
  drop(pad_);
  drop(time_);
  drop(charge_);
  size_ -= count;
  if (!label_cursor_) return;
  const std::int64_t dropped = labels_.offsets[count];
  labels_.offsets.erase(labels_.offsets.begin(), labels_.offsets.begin() + count);
  labels_.values.erase(labels_.values.begin(), labels_.values.begin() + dropped);
  for (std::int64_t& offset : labels_.offsets) offset -= dropped;
}

void DigitWindow::extend(std::int64_t rows, const Executor& executor) {
  const auto add = [&](auto& column) { column.read(end_, column.room(size_, rows)); };
  // A second thread starts in the middle, so each half has a slow column first.
  const std::array<std::function<void()>, 6> steps{
      [&] { add(charge_); },
      [&] { std::ranges::fill(sector_.room(size_, rows), sector_number_); },
      [&] { add_times(rows); },
      [&] {
        if (label_cursor_) add_labels(*label_cursor_, rows);
      },
      [&] { add(pad_); },
      [&] { add(row_); }};
  executor.for_each(steps.size(), [&](std::size_t step) { steps[step](); });
  size_ += rows;
  end_ += rows;
}

void DigitWindow::add_times(std::size_t rows) {
  constexpr std::size_t batch = 1 << 14;  // Tuned: they are checked while they are in the cache.
  const std::span<std::int32_t> room = time_.room(size_, rows);
  for (std::size_t first = 0; first < rows; first += batch) {
    const auto times = room.subspan(first, std::min(batch, rows - first));
    time_.read(end_ + static_cast<std::int64_t>(first), times);
    unsigned falls = times.front() < latest_time_ ? 1 : 0;
    for (std::size_t digit = 1; digit < times.size(); ++digit) falls |= times[digit] < times[digit - 1] ? 1 : 0;
    if (falls != 0 || times.back() > tpc::max_time_bin) throw InputError("the times are out of order or of range");
    latest_time_ = times.back();
  }
}

void DigitWindow::add_labels(RowCursor& cursor, std::int64_t rows) {
  Columns columns(cursor.read(end_, rows), "digit");
  const tpc::LabelLists& more = columns.get_labels("labels");
  for (const std::int64_t end : more.offsets | std::views::drop(1))
    labels_.offsets.push_back(std::ssize(labels_.values) + end);
  append(labels_.values, more.values);
}

tpc::DigitView DigitWindow::view() const {
  return {sector_.values.first(size_),
          row_.values.first(size_),
          pad_.values.first(size_),
          time_.values.first(size_),
          charge_.values.first(size_),
          labels_.offsets,
          labels_.values};
}

}  // namespace driftline::io
