#include "bindings.hpp"
#include "driftline/device.hpp"
#include "driftline/error.hpp"
#include "driftline/version.hpp"
#include "program.hpp"

namespace driftline::python {
namespace {

/// The memory is a double so that 8e9 may be written.
void construct_execution(Execution* place, std::string_view backend, int threads, std::string instruction_set,
                         int device, double device_memory) {
  const bool is_size = device_memory >= 0 && device_memory < 0x1p63;
  if (!is_size) throw InputError("device_memory must be a number of bytes, or 0 for the default");
  new (place) Execution{backend_named(backend), threads, std::move(instruction_set), device,
                        static_cast<std::size_t>(device_memory)};
}

/// The words are bytes, since a file's name need not be UTF-8.
int run_program(const std::vector<nb::bytes>& words) {
  std::vector<std::string> texts;
  std::vector<char*> pointers;
  texts.reserve(words.size());
  pointers.reserve(words.size());
  for (const nb::bytes& word : words) pointers.push_back(texts.emplace_back(word.c_str()).data());
  return without_gil([&] { return cli::run_program(static_cast<int>(pointers.size()), pointers.data()); });
}

template <class Error>
nb::object bind_error(nb::module_& module, const char* name, nb::handle base, const char* help) {
  const nb::exception<Error> error(module, name, base);
  error.attr("__doc__") = help;
  error.attr("__module__") = "driftline";
  return nb::borrow(error);
}

void bind_errors(nb::module_& module) {
  bind_error<InputError>(module, "InputError", PyExc_ValueError,
                         "Bad data, settings or usage. The message names the place and the cause.");
  const nb::object device_error = bind_error<DeviceError>(module, "DeviceError", PyExc_RuntimeError, "The GPU failed.");
  bind_error<DeviceMemoryError>(module, "DeviceMemoryError", device_error,
                                "The job does not fit into the GPU's memory. The finder stays usable.");
}

}  // namespace
}  // namespace driftline::python

NB_MODULE(_native, module) {
  namespace python = driftline::python;
  nanobind::set_leak_warnings(false);  // A daemon thread keeps its objects.
  python::wait_for_work_at_exit();
  python::bind_errors(module);
  python::offer_root_files();
  python::offer_onnx_runtime();
  module.def("run_program", python::run_program, "The driftline command, which takes over the process's signals.");
  module.def("version", driftline::version);
  module.def("instruction_sets", driftline::instruction_sets, "The instruction sets that can run here, best first.");
  module.def("built_with_cuda", driftline::built_with_cuda, "Whether this build has the back end cuda.");
  module.def("gpu_names", driftline::gpu_names, "The GPUs by their `device` number; none without CUDA or a driver.");
  nanobind::class_<driftline::Execution>(module, "Execution")
      .def("__init__", python::construct_execution)
      .def("idle_options", driftline::jobs::idle_options);
  module.def("inert_path", driftline::io::inert_path);
  python::bind_settings(module);
  python::bind_options(module);
  python::bind_tpc(module);
  python::bind_lst(module);
  python::bind_silicon(module);
  python::bind_silicon_events(module);
  python::bind_inspection(module);
}
