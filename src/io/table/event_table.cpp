#include "io/table/event_table.hpp"

#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>

#include <algorithm>
#include <array>
#include <format>
#include <numeric>

#include "io/table/builder.hpp"
#include "io/table/list_layout.hpp"
#include "io/table/load.hpp"

namespace driftline::io {
namespace {

constexpr std::array<WantedColumn, 2> event_columns{{{"event_id", if_present}, {"event", if_present}}};

/// Null unless the column `key` holds lists.
std::unique_ptr<ColumnSource> open_if_lists(const TableSource& source, std::string_view key) {
  std::unique_ptr<ColumnSource> columns;
  if (const Table* table = std::get_if<Table>(&source)) {
    columns = open_memory(*table);
  } else {
    const auto& path = std::get<std::filesystem::path>(source);
    if (format_of(path) == Format::parquet) columns = open_parquet_events(path);
    if (format_of(path) == Format::root) columns = root_format().open(path, "");
  }
  if (!columns || columns->rows() == 0) return nullptr;
  for (const std::string& name : columns->names()) {
    if (plain_name(name) == key && arrow::is_list(naming(name, [&] { return columns->open(name)(1); })->type_id()))
      return columns;
  }
  return nullptr;
}

std::optional<std::vector<std::int64_t>> event_numbers_in(Columns columns) {
  for (const WantedColumn& column : event_columns) {
    if (!columns.has(column.name)) continue;
    std::vector<std::int64_t> numbers = columns.get_ids(column.name);
    if (const auto bad = std::ranges::find_if(numbers, [](auto number) { return number < 0; }); bad != numbers.end())
      throw InputError(
          std::format("row {}: the {} is {}, which is negative", bad - numbers.begin(), column.name, *bad));
    return numbers;
  }
  return std::nullopt;
}

}  // namespace

EventTable::EventTable(const TableSource& source, std::vector<WantedColumn> wanted, const RowLimit& per_event,
                       std::optional<std::size_t> sole_number)
    : wanted_(std::move(wanted)), per_event_(per_event), lists_(open_if_lists(source, wanted_.front().name)) {
  if (lists_) {
    index_rows_of_lists(sole_number.value_or(0));
  } else {
    wanted_.insert(wanted_.end(), event_columns.begin(), event_columns.end());
    const Table* table = std::get_if<Table>(&source);
    flat_ = table != nullptr ? *table
                             : read_any_table(std::get<std::filesystem::path>(source), wanted_,
                                              sole_number ? per_event : RowLimit{max_flat_rows, "rows"});
    RowLimit{max_flat_rows, "rows"}.require(flat_->num_rows());
    index_flat_rows(sole_number.value_or(0));
  }
  for (const std::size_t number : numbers_) {
    if (sole_number && number != *sole_number)
      throw InputError(std::format("by its name it is of event {}, but it has rows of event {}", *sole_number, number));
  }
}

void EventTable::index_flat_rows(std::size_t default_number) {
  auto events = event_numbers_in(Columns(flat_, "row"));
  is_numbered_ = events && !events->empty();
  if (!is_numbered_) {
    numbers_ = {default_number};
    stretches_[default_number] = {0, flat_->num_rows()};
    return;
  }
  if (!std::ranges::is_sorted(*events)) {
    std::vector<std::int64_t> order(events->size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::int64_t row) { return (*events)[row]; });
    const Table rows = TableBuilder().add("row", std::move(order)).table();
    flat_ = checked<InputError>(arrow::compute::Take(arrow::Datum(flat_), arrow::Datum(rows->column(0)))).table();
    std::ranges::sort(*events);
  }
  for (auto first = events->begin(); first != events->end();) {
    const auto end = std::upper_bound(first, events->end(), *first);
    stretches_[numbers_.emplace_back(*first)] = {first - events->begin(), end - first};
    first = end;
  }
}

void EventTable::index_rows_of_lists(std::size_t default_number) {
  RowLimit{max_flat_rows, "events"}.require(lists_->rows());
  TableBuilder ids;
  for (const std::string& name : lists_->names()) {
    if (is_wanted(name, event_columns))
      ids.add_array(name, naming(name, [&] { return lists_->open(name)(lists_->rows()); }));
  }
  const auto events = event_numbers_in(Columns(ids.table(), "row"));
  is_numbered_ = events || lists_->rows() > 1;
  for (std::int64_t row = 0; row < lists_->rows(); ++row) {
    const std::size_t number = numbers_.emplace_back(events ? (*events)[row] : default_number + row);
    if (!stretches_.try_emplace(number, row, 1).second)
      throw InputError(std::format("more than one row is of event {}", number));
  }
}

Table EventTable::flattened(std::int64_t row) {
  if (streams_.empty() || row < next_row_) {
    streams_.clear();
    next_row_ = 0;
    for (const std::string& name : lists_->names()) {
      if (is_wanted(name, wanted_)) streams_.emplace_back(name, naming(name, [&] { return lists_->open(name); }));
    }
  }
  // After a failure half way, the streams are opened anew.
  const std::int64_t skipped = row - std::exchange(next_row_, INT64_MAX);
  TableBuilder table;
  std::optional<std::int64_t> length;
  for (const auto& [name, stream] : streams_) {
    naming(name, [&] {
      stream.skip(skipped, 1);
      const auto cell = stream(1);
      if (cell->null_count() > 0) throw InputError("it holds a null");
      const auto values = with_lists(*cell, [](const auto& lists) { return lists.value_slice(0); });
      per_event_.require(values->length());
      if (length && values->length() != *length)
        throw InputError(std::format("it has {} values, and {} has {}", values->length(), streams_[0].first, *length));
      length = values->length();
      table.add_array(name, values);
    });
  }
  next_row_ = row + 1;
  return table.table();
}

Table EventTable::rows_of(std::size_t number) {
  if (!has(number)) throw InputError("it has no rows of this event");
  const auto [first, count] = stretches_.at(number);
  if (lists_) return flattened(first);
  per_event_.require(count);
  return flat_->Slice(first, count);
}

}  // namespace driftline::io
