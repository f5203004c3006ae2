#include "gil.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>
#include <utility>

namespace driftline::python {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<int> calls_at_work;
thread_local bool is_within_work = false;

/// `call` throws nothing, so only the death of this thread can unwind it. Not inlined into a destructor, where that
/// would terminate first.
[[gnu::noinline]] void call_or_sleep_for_ever(const std::function<void()>& call) {
  struct Sleeper {
    bool returned = false;
    ~Sleeper() {
      if (returned) return;
      if (is_within_work) --calls_at_work;
      for (;;) pause();
    }
  } sleeper;
  call();
  sleeper.returned = true;
}

}  // namespace

void wait_for_work_at_exit() {
  // A forked child would inherit the count without the threads.
  pthread_atfork(nullptr, nullptr, [] { calls_at_work = 0; });
  Py_AtExit([] {
    // Most work is cancelled far sooner.
    const auto deadline = Clock::now() + std::chrono::seconds(10);
    while (calls_at_work > 0 && Clock::now() < deadline) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  });
}

ReleasedGil::ReleasedGil() : state_((++calls_at_work, PyEval_SaveThread())) {}

ReleasedGil::~ReleasedGil() {
  --calls_at_work;
  call_or_sleep_for_ever([this] { PyEval_RestoreThread(state_); });
}

void with_gil(const std::function<void()>& action) {
  struct Held {
    bool was_within_work = std::exchange(is_within_work, true);
    PyGILState_STATE state{};
    ~Held() {
      PyGILState_Release(state);
      is_within_work = was_within_work;
    }
  } held;
  call_or_sleep_for_ever([&] { held.state = PyGILState_Ensure(); });
  action();
}

nanobind::object call_python(nanobind::handle function, const nanobind::tuple& arguments) {
  PyObject* result = nullptr;
  call_or_sleep_for_ever([&] { result = PyObject_CallObject(function.ptr(), arguments.ptr()); });
  if (result == nullptr) throw nanobind::python_error();
  return nanobind::steal(result);
}

Progress interruption_check() {
  // Rarely, since a busy Python thread can keep us waiting for the GIL.
  static constexpr std::chrono::milliseconds interval{50};
  return [caller = std::this_thread::get_id(), was_running = Py_IsInitialized(),
          due = Clock::now() + interval](double) mutable {
    if (Py_IsInitialized() != was_running) throw std::runtime_error("Python is ending");
    if (std::this_thread::get_id() != caller || Clock::now() < due) return;
    with_gil([] {
      if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
    });
    due = Clock::now() + interval;
  };
}

}  // namespace driftline::python
