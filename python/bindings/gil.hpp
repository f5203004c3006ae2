#pragma once

#include <nanobind/nanobind.h>

#include <functional>

#include "driftline/execution.hpp"

// When Python ends, it kills a daemon thread that asks for the GIL, by unwinding its stack. C++ aborts on that, so such
// a thread sleeps here instead, and the process waits for work without the GIL before it tears down the libraries.

namespace driftline::python {

/// Once, when the module is loaded.
void wait_for_work_at_exit();

class ReleasedGil {
 public:
  ReleasedGil();
  ~ReleasedGil();
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;

 private:
  PyThreadState* state_;
};

template <class Work>
auto without_gil(Work work) {
  const ReleasedGil released;
  return work();
}

/// From any thread that takes part in work without the GIL.
void with_gil(const std::function<void()>& action);

/// For Python code, which may give up the GIL and ask for it again.
nanobind::object call_python(nanobind::handle function, const nanobind::tuple& arguments);

/// A Progress that runs Python's signal handlers, so that Ctrl-C cancels the job, as does the end of Python. Make it on
/// the thread that Python called: handlers run there and nowhere else, and it takes part in every job.
Progress interruption_check();

}  // namespace driftline::python
