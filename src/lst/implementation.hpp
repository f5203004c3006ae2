#pragma once

#include "lst/backend.hpp"

namespace driftline::lst {

class TrackFinder::Implementation {
 public:
  Implementation(Geometry geometry, const Settings& settings, const Networks& networks, const Execution& execution,
                 Conditions conditions)
      : threads(execution.threads),
        setup(std::move(geometry), settings, networks, threads.all(), std::move(conditions)) {
    if (runs_gpu_kernels(execution.backend)) {
      finder = make_gpu_finder(setup, threads.all().threads(), execution);
    } else if (execution.backend == Backend::reference) {
      finder = make_reference_finder(setup, threads);
    } else {
      finder = make_cpu_finder(setup, threads, execution);
    }
  }

  [[nodiscard]] Result find(const EventInput& event, const Request& request, Result reused) const;

  SharedThreads threads;
  Setup setup;
  std::unique_ptr<Finder> finder;
};

}  // namespace driftline::lst
