#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/table/formats.hpp"

namespace driftline::io {

/// A table of some events' rows, handed out an event at a time. It is either flat, with an optional column `event` or
/// `event_id`, or has a row of lists for each event. Only the first kind is held in memory whole.
/// Every function throws InputError without the file's name.
class EventTable {
 public:
  /// Lists in the first of the `wanted` columns show the second kind. `per_event` also holds for a table that must be
  /// of the one event `sole_number`.
  EventTable(const TableSource& source, std::vector<WantedColumn> wanted, const RowLimit& per_event,
             std::optional<std::size_t> sole_number = std::nullopt);

  /// Ascending, or in the order of the rows of lists. A flat table that does not say is of one event, by default 0.
  [[nodiscard]] const std::vector<std::size_t>& numbers() const { return numbers_; }
  /// Whether it says which event each row is of.
  [[nodiscard]] bool is_numbered() const { return is_numbered_; }
  [[nodiscard]] bool has(std::size_t number) const { return stretches_.contains(number); }
  /// A flat table, with the rows in their order. Quickest in the order of numbers().
  Table rows_of(std::size_t number);

 private:
  struct Stretch {
    std::int64_t first;
    std::int64_t count;
  };

  void index_flat_rows(std::size_t default_number);
  void index_rows_of_lists(std::size_t default_number);
  Table flattened(std::int64_t row);

  std::vector<WantedColumn> wanted_;
  RowLimit per_event_;
  bool is_numbered_ = false;
  std::vector<std::size_t> numbers_;
  std::map<std::size_t, Stretch> stretches_;
  Table flat_;
  std::unique_ptr<ColumnSource> lists_;
  std::vector<std::pair<std::string, ColumnStream>> streams_;
  std::int64_t next_row_ = 0;
};

/// Of a flat table, over all of its events.
inline constexpr std::int64_t max_flat_rows = 50'000'000;

}  // namespace driftline::io
