#pragma once

#include <arrow/type.h>
#include <arrow/type_traits.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <format>
#include <limits>
#include <utility>

#include "driftline/error.hpp"

namespace driftline::io {

/// NumPy's letter for a numeric type.
inline char kind_of(const arrow::DataType& type) {
  if (arrow::is_floating(type.id())) return 'f';
  return arrow::is_signed_integer(type.id()) ? 'i' : 'u';
}

/// Whether `value` stays the same as a `To`. A float may round.
template <class To, class From>
bool fits(From value) {
  if constexpr (std::is_floating_point_v<To>) {
    return true;
  } else if constexpr (std::is_floating_point_v<From>) {
    const double number = value;
    return number >= std::numeric_limits<To>::min() && number <= std::numeric_limits<To>::max() &&
           number == std::floor(number);
  } else {
    return std::in_range<To>(value);
  }
}

/// A cast, except that a finite double stays finite as a float.
template <class To, class From>
To convert_number(From value) {
  if constexpr (std::is_same_v<To, float> && std::is_same_v<From, double>) {
    if (std::isfinite(value)) value = std::clamp<double>(value, -FLT_MAX, FLT_MAX);
  }
  return static_cast<To>(value);
}

/// Calls `visit` with a zero of the C++ type that NumPy's kind and size stand for.
template <class Visit>
auto with_number_type(char kind, int bytes, Visit visit) {
  if (kind == 'f' && bytes == 4) return visit(float{});
  if (kind == 'f' && bytes == 8) return visit(double{});
  if (kind == 'i' && bytes == 1) return visit(std::int8_t{});
  if (kind == 'i' && bytes == 2) return visit(std::int16_t{});
  if (kind == 'i' && bytes == 4) return visit(std::int32_t{});
  if (kind == 'i' && bytes == 8) return visit(std::int64_t{});
  if ((kind == 'u' || kind == 'b') && bytes == 1) return visit(std::uint8_t{});
  if (kind == 'u' && bytes == 2) return visit(std::uint16_t{});
  if (kind == 'u' && bytes == 4) return visit(std::uint32_t{});
  if (kind == 'u' && bytes == 8) return visit(std::uint64_t{});
  throw InputError(std::format("the type {}{} is not an integer, float32 or float64", kind, bytes));
}

}  // namespace driftline::io
