#include "python_object.hpp"

#include "driftline/error.hpp"

namespace driftline::python {

void in_python(const std::function<void()>& action) {
  with_gil([&] {
    try {
      action();
    } catch (const nb::python_error& error) {
      if (error.matches(PyExc_MemoryError)) throw std::bad_alloc();
      const auto text = [](nb::handle value) { return std::string(nb::str(value).c_str()); };
      if (error.matches(nb::module_::import_("driftline._native").attr("InputError")))
        throw InputError(text(error.value()));
      if (!error.matches(PyExc_OSError)) throw;
      const nb::object cause = error.value().attr("strerror");
      throw std::runtime_error(cause.is_none() ? text(error.value()) : text(cause));
    }
  });
}

PythonObject::PythonObject(nb::object object)
    : object_(new nb::object(std::move(object)), [](const nb::object* held) { with_gil([held] { delete held; }); }) {}

PythonObject PythonObject::import(const char* module) {
  std::optional<PythonObject> imported;
  in_python([&] {
    const nb::object import_module = nb::module_::import_("importlib").attr("import_module");
    imported.emplace(call_python(import_module, nb::make_tuple(module)));
  });
  return imported.value();  // NOLINT(bugprone-unchecked-optional-access): set, or the import has thrown.
}

}  // namespace driftline::python
