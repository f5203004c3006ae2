#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "bindings.hpp"

namespace driftline::python {

/// With the GIL, from any thread. Python's InputError, OSError and MemoryError become those of C++.
void in_python(const std::function<void()>& action);

/// One of the package's modules, or an object made by it, for C++ code that does not hold the GIL.
class PythonObject {
 public:
  /// Needs the GIL.
  explicit PythonObject(nb::object object);
  static PythonObject import(const char* module);

  /// Needs the GIL.
  template <class... Arguments>
  nb::object invoke(const char* method, const Arguments&... arguments) const {
    return call_python(object_->attr(method), nb::make_tuple(arguments...));
  }

  template <class Result = void, class... Arguments>
  Result call(const char* method, const Arguments&... arguments) const {
    if constexpr (std::is_void_v<Result>) {
      in_python([&] { invoke(method, for_python(arguments)...); });
    } else {
      std::optional<Result> result;
      in_python([&] { result = from_python<Result>(invoke(method, for_python(arguments)...)); });
      return std::move(result).value();  // NOLINT(bugprone-unchecked-optional-access): set, or the call has thrown.
    }
  }

 private:
  template <class Value>
  static decltype(auto) for_python(const Value& value) {
    if constexpr (std::is_same_v<Value, io::Table>) {
      return export_table(value);
    } else if constexpr (std::is_same_v<Value, std::span<const std::byte>>) {
      return nb::bytes(value.data(), value.size());
    } else {
      return value;
    }
  }

  template <class Result>
  static Result from_python(const nb::object& value) {
    if constexpr (std::is_same_v<Result, io::Table>) {
      return import_table(value);
    } else if constexpr (std::is_same_v<Result, PythonObject>) {
      return PythonObject(value);
    } else {
      return nb::cast<Result>(value);
    }
  }

  std::shared_ptr<const nb::object> object_;
};

}  // namespace driftline::python
