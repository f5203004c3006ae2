#include "driftline/silicon/track_finder.hpp"

#include "core/each_event.hpp"
#include "silicon/backend.hpp"
#include "silicon/checks/input.hpp"

namespace driftline::silicon {

class TrackFinder::Implementation {
 public:
  Implementation(Geometry geometry, const Settings& settings, const Networks& networks, const Execution& execution,
                 Conditions conditions)
      : setup(std::move(geometry), settings, networks, std::move(conditions)), threads(execution.threads) {
    if (runs_gpu_kernels(execution.backend))
      throw InputError("tracking from hits alone does not run on a GPU yet; use the back end cpu");
    finder = execution.backend == Backend::reference ? make_reference_finder(setup)
                                                     : make_cpu_finder(setup, threads, execution);
  }

  Setup setup;
  SharedThreads threads;
  std::unique_ptr<Finder> finder;
};

TrackFinder::TrackFinder(Geometry geometry, const Settings& settings, const Networks& networks,
                         const Execution& execution, Conditions conditions)
    : implementation_(std::make_shared<Implementation>(std::move(geometry), settings, networks, execution,
                                                       std::move(conditions))) {}

Result TrackFinder::find(const EventView& event, const Request& request) const {
  Result result;
  find_into(result, event, request);
  return result;
}

void TrackFinder::find_into(Result& result, const EventView& event, const Request& request) const {
  require_sound_sizes(event);
  if (implementation_->finder->find(event, request, result)) return;
  require_sound_values(event, implementation_->setup);
  throw std::logic_error("the stages refused an event that has no fault");
}

std::vector<Result> TrackFinder::find_each(std::span<const EventView> events, const Request& request,
                                           std::size_t first_number) const {
  std::vector<Result> results;
  find_each_into(results, events, request, first_number);
  return results;
}

void TrackFinder::find_each_into(std::vector<Result>& results, std::span<const EventView> events,
                                 const Request& request, std::size_t first_number) const {
  results.resize(events.size());
  find_by_event(
      events.size(), first_number, request.progress,
      [&](std::size_t count, const auto& work) { implementation_->threads.all().for_each(count, work); },
      [&](std::size_t index) { find_into(results[index], events[index], request); });
}

const Geometry& TrackFinder::geometry() const { return implementation_->setup.geometry; }
const Settings& TrackFinder::settings() const { return implementation_->setup.settings; }
const Conditions& TrackFinder::conditions() const { return implementation_->setup.conditions; }
int TrackFinder::threads() const { return implementation_->threads.all().threads(); }

}  // namespace driftline::silicon
