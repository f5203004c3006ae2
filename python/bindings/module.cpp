#include "bindings.hpp"
#include "driftline/error.hpp"
#include "driftline/execution.hpp"
#include "driftline/version.hpp"

NB_MODULE(_native, module) {
  const nanobind::exception<driftline::InputError> input_error(module, "InputError", PyExc_ValueError);
  module.def("version", driftline::version);
  module.def("instruction_sets", driftline::instruction_sets, "The instruction sets that can run here, best first.");
  driftline::python::bind_tpc(module);
  driftline::python::bind_lst(module);
}
