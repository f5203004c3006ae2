#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "core/executor.hpp"
#include "core/progress_meter.hpp"

namespace driftline::sim {

/// Makes as many events at a time as there are threads, and hands them over in order on the calling thread.
template <class Simulation, class Event>
void make_events(const Simulation& simulation, std::size_t events, const std::function<void(Event)>& take, int threads,
                 const Progress& progress) {
  const Executor executor(threads);
  ProgressMeter meter(progress, events);
  std::vector<Event> batch;
  for (std::size_t first = 0; first < events; first += batch.size()) {
    batch.resize(std::min<std::size_t>(executor.threads(), events - first));
    executor.for_each(batch.size(), [&](std::size_t index) { batch[index] = simulation.event(first + index); });
    for (Event& made : batch) take(std::move(made));
    meter.advance(batch.size());
  }
}

}  // namespace driftline::sim
