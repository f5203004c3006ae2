#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <thread>

#include "driftline/execution.hpp"

namespace driftline::python {

/// A Progress that runs Python's signal handlers, so that Ctrl-C cancels the job. Make it on the thread that Python
/// called: handlers run there and nowhere else, and it takes part in every job.
inline Progress interruption_check() {
  using Clock = std::chrono::steady_clock;
  // Rarely, since a busy Python thread can keep us waiting for the GIL.
  constexpr std::chrono::milliseconds interval{50};
  return [interval, caller = std::this_thread::get_id(), due = Clock::now() + interval](double) mutable {
    if (std::this_thread::get_id() != caller || Clock::now() < due) return;
    const nanobind::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
    due = Clock::now() + interval;
  };
}

}  // namespace driftline::python
