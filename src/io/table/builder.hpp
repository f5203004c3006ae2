#pragma once

#include <arrow/array/array_nested.h>
#include <arrow/array/array_primitive.h>
#include <arrow/array/builder_binary.h>
#include <arrow/buffer.h>
#include <arrow/table.h>

#include <algorithm>
#include <functional>
#include <ranges>
#include <string>
#include <vector>

#include "driftline/io/table.hpp"
#include "io/file/arrow_status.hpp"

namespace driftline::io {

/// Hands vectors to Arrow without copying them.
class TableBuilder {
 public:
  template <class T>
  TableBuilder& add(std::string name, std::vector<T> values) {
    return add_array(std::move(name), array_of(std::move(values)));
  }

  /// A column of `field(item)` for each item.
  template <class Items, class Field>
  TableBuilder& add(std::string name, Items&& items, Field field) {
    using Value = std::remove_cvref_t<std::invoke_result_t<Field, std::ranges::range_reference_t<Items>>>;
    std::vector<std::conditional_t<std::is_same_v<Value, bool>, std::uint8_t, Value>> values;
    if (!columns_.empty()) values.reserve(columns_.front()->length());
    for (const auto& item : items) values.push_back(std::invoke(field, item));
    return add(std::move(name), std::move(values));
  }

  template <class Items, class Field>
  TableBuilder& add_text(std::string name, const Items& items, Field field) {
    arrow::StringBuilder texts;
    for (const auto& item : items) checked(texts.Append(field(item)));
    return add_array(std::move(name), checked(texts.Finish()));
  }

  TableBuilder& add_lists(std::string name, std::vector<std::int64_t> offsets, std::vector<std::int64_t> values) {
    const std::int64_t rows = std::ssize(offsets) - 1;
    return add_array(std::move(name), std::make_shared<arrow::LargeListArray>(arrow::large_list(arrow::int64()), rows,
                                                                              array_of(std::move(offsets))->values(),
                                                                              array_of(std::move(values))));
  }

  /// A column of the lists that `list_of(item)` gives.
  template <class Items, std::invocable<std::ranges::range_reference_t<const Items>> ListOf>
  TableBuilder& add_lists(std::string name, const Items& items, ListOf list_of) {
    std::vector<std::int64_t> offsets{0};
    std::vector<std::int64_t> values;
    for (const auto& item : items) {
      std::ranges::copy(list_of(item), std::back_inserter(values));
      offsets.push_back(std::ssize(values));
    }
    return add_lists(std::move(name), std::move(offsets), std::move(values));
  }

  TableBuilder& add_array(std::string name, std::shared_ptr<arrow::Array> array) {
    fields_.push_back(arrow::field(std::move(name), array->type()));
    columns_.push_back(std::move(array));
    return *this;
  }

  [[nodiscard]] Table table() const { return arrow::Table::Make(arrow::schema(fields_), columns_); }

 private:
  template <class T>
  static std::shared_ptr<arrow::PrimitiveArray> array_of(std::vector<T> values) {
    const std::int64_t length = std::ssize(values);
    return std::make_shared<typename arrow::CTypeTraits<T>::ArrayType>(length,
                                                                       arrow::Buffer::FromVector(std::move(values)));
  }

  arrow::FieldVector fields_;
  arrow::ArrayVector columns_;
};

}  // namespace driftline::io
