#pragma once

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/builder_primitive.h>

#include <concepts>
#include <string>
#include <vector>

#include "io/file/arrow_status.hpp"
#include "io/table/list_layout.hpp"

// Between one row of an Arrow column and a number, a string, or vectors of them to any depth.

namespace driftline::io {

/// Arrow knows `long` but not `long long`, which ROOT uses.
template <class T>
using ArrowTraits =
    arrow::CTypeTraits<std::conditional_t<std::integral<T> && sizeof(T) == 8,
                                          std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>, T>>;

template <class T>
concept Nested = std::same_as<T, std::vector<typename T::value_type>>;

template <class T>
std::shared_ptr<arrow::DataType> arrow_type_of() {
  if constexpr (Nested<T>) {
    return arrow::list(arrow_type_of<typename T::value_type>());
  } else {
    return ArrowTraits<T>::type_singleton();
  }
}

template <class T>
std::unique_ptr<arrow::ArrayBuilder> builder_for() {
  return checked(arrow::MakeBuilder(arrow_type_of<T>()));
}

/// `builder` comes from builder_for<T>().
template <class T>
void append_row(arrow::ArrayBuilder& builder, const T& value) {
  if constexpr (Nested<T>) {
    auto& lists = static_cast<arrow::ListBuilder&>(builder);
    checked(lists.Append());
    for (const auto& element : value) append_row(*lists.value_builder(), element);
  } else {
    checked(static_cast<ArrowTraits<T>::BuilderType&>(builder).Append(value));
  }
}

/// `array` has the type of T, but for the kind of its lists. A null list is empty.
template <class T>
void take_row(const arrow::Array& array, std::int64_t row, T& value) {
  if constexpr (Nested<T>) {
    with_lists(array, [&](const auto& lists) {
      value.resize(lists.value_length(row));
      const std::int64_t first = lists.value_offset(row);
      for (std::int64_t i = 0; i < std::ssize(value); ++i) take_row(*lists.values(), first + i, value[i]);
    });
  } else {
    value = static_cast<const ArrowTraits<T>::ArrayType&>(array).GetView(row);
  }
}

}  // namespace driftline::io
