#pragma once

#include <arrow/result.h>
#include <arrow/status.h>

#include <new>
#include <stdexcept>
#include <utility>

namespace driftline::io {

/// Turns Arrow's failures into exceptions: InputError while reading, and by default a plain runtime error.
template <class Error = std::runtime_error>
void checked(const arrow::Status& status) {
  if (status.IsOutOfMemory()) throw std::bad_alloc();
  if (!status.ok()) throw Error(status.message() + (status.detail() ? ": " + status.detail()->ToString() : ""));
}

template <class Error = std::runtime_error, class T>
T checked(arrow::Result<T> result) {
  checked<Error>(result.status());
  return std::move(result).ValueUnsafe();
}

}  // namespace driftline::io
