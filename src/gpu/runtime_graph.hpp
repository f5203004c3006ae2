#pragma once

#include "gpu/driver.hpp"
#include "gpu/runtime_errors.hpp"

namespace driftline::gpu {

/// A graph of the vendor's runtime, captured from one stream. Its driver outlives it.
class RuntimeGraph final : public Graph {
 public:
  RuntimeGraph(const Driver& driver, vendor::StreamHandle stream, const std::function<void()>& give_work)
      : driver_(driver), stream_(stream) {
    // Only in this mode may an arena grow meanwhile.
    check(DRIFTLINE_RUNTIME(StreamBeginCapture)(stream_, DRIFTLINE_RUNTIME(StreamCaptureModeRelaxed)),
          "starting to record");
    Captured captured;
    try {
      give_work();
    } catch (...) {
      if (DRIFTLINE_RUNTIME(StreamEndCapture)(stream_, &captured.graph) != success) forget_error();
      throw;
    }
    check(DRIFTLINE_RUNTIME(StreamEndCapture)(stream_, &captured.graph), "recording");
    check(DRIFTLINE_RUNTIME(GraphInstantiateWithFlags)(&ready_, captured.graph, 0), "preparing a graph");
  }
  ~RuntimeGraph() override {
    only_warn([&] {
      const CurrentDevice current(driver_);
      check(DRIFTLINE_RUNTIME(GraphExecDestroy)(ready_), "freeing a graph");
    });
  }
  RuntimeGraph(const RuntimeGraph&) = delete;
  RuntimeGraph& operator=(const RuntimeGraph&) = delete;

  void launch() const override { check(DRIFTLINE_RUNTIME(GraphLaunch)(ready_, stream_), "launching a graph"); }

 private:
  struct Captured {
    DRIFTLINE_RUNTIME(Graph_t) graph = nullptr;

    ~Captured() {
      if (graph != nullptr) only_warn([&] { check(DRIFTLINE_RUNTIME(GraphDestroy)(graph), "freeing a recording"); });
    }
  };

  const Driver& driver_;
  vendor::StreamHandle stream_;
  DRIFTLINE_RUNTIME(GraphExec_t) ready_ = nullptr;
};

}  // namespace driftline::gpu
