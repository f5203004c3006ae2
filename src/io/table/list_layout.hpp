#pragma once

#include <arrow/array/array_nested.h>

#include <format>

#include "driftline/error.hpp"

namespace driftline::io {

/// Calls `visit` with `array` as its own kind of list array. They all have value_offset, value_slice and values.
template <class Visit>
auto with_lists(const arrow::Array& array, Visit visit) {
  switch (array.type_id()) {
    case arrow::Type::LIST: return visit(static_cast<const arrow::ListArray&>(array));
    case arrow::Type::LARGE_LIST: return visit(static_cast<const arrow::LargeListArray&>(array));
    case arrow::Type::FIXED_SIZE_LIST: return visit(static_cast<const arrow::FixedSizeListArray&>(array));
    default: throw InputError(std::format("it holds {} where lists are needed", array.type()->ToString()));
  }
}

}  // namespace driftline::io
