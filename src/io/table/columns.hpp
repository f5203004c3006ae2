#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/io/table.hpp"
#include "driftline/tpc/digits.hpp"

namespace arrow {
class ChunkedArray;
}

namespace driftline::io {

/// A user's table as columns of the types that we need. The spans live as long as this object.
/// Every function throws InputError, naming the row as `item` and its number from 0.
class Columns {
 public:
  Columns(Table table, std::string_view item) : table_(std::move(table)), item_(item) {}

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }
  /// Null if there is no such column.
  [[nodiscard]] const arrow::ChunkedArray* find(std::string_view name) const;

  /// Takes any numeric type whose values fit, and copies only if it has to convert or join chunks.
  template <class T>
  std::span<const T> get(std::string_view name);

  /// Zeros if there is no such column.
  template <class T>
  std::span<const T> get_or_zeros(std::string_view name) {
    return has(name) ? get<T>(name) : keep(std::vector<T>(size()));
  }

  /// Whole numbers of up to 64 bits, from numbers or text. Unsigned ones keep their bits. Refuses those that a
  /// floating-point form may have rounded.
  std::vector<std::int64_t> get_ids(std::string_view name);

  [[nodiscard]] std::vector<std::string> get_text(std::string_view name) const;

  /// From lists of integers, single integers, or text with spaces between them. A null is no label.
  const tpc::LabelLists& get_labels(std::string_view name);
  /// The same where a null would hide something. Only text may be empty, since CSV writes an empty list so.
  const tpc::LabelLists& get_lists(std::string_view name);

 private:
  [[nodiscard]] const arrow::ChunkedArray& require(std::string_view name) const;

  template <class T>
  const T& keep(T converted) {
    auto owner = std::make_shared<T>(std::move(converted));
    kept_.push_back(owner);
    return *owner;
  }

  Table table_;
  std::string item_;
  std::vector<std::shared_ptr<const void>> kept_;
};

}  // namespace driftline::io
