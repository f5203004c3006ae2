#include "driftline/lst/track_finder.hpp"

#include "core/each_event.hpp"
#include "lst/checks/input.hpp"
#include "lst/implementation.hpp"

namespace driftline::lst {

TrackFinder::TrackFinder(Geometry geometry, const Settings& settings, const Networks& networks,
                         const Execution& execution, Conditions conditions)
    : implementation_(std::make_shared<Implementation>(std::move(geometry), settings, networks, execution,
                                                       std::move(conditions))) {}

Result TrackFinder::Implementation::find(const EventInput& event, const Request& request, Result reused) const {
  require_sound_sizes(event);
  if (std::optional<Result> result = finder->find(event, request, std::move(reused))) return std::move(*result);
  require_sound_values(event, setup.detector);
  throw std::logic_error("the stages refused an event that has no fault");
}

Result TrackFinder::find(const EventView& event, const Request& request) const {
  return implementation_->find(event, request, {});
}

void TrackFinder::find_into(Result& result, const EventView& event, const Request& request) const {
  result = implementation_->find(event, request, std::move(result));
}

void TrackFinder::find_with_seeds(Result& result, const EventView& event, const SeedColumns& seeds,
                                  const Request& request) const {
  result = implementation_->find({event, &seeds}, request, std::move(result));
}

void TrackFinder::find_on_device(Result& result, const EventView& event, After after, const Request& request) const {
  require_sound_sizes(event);
  std::optional<Result> found = implementation_->finder->find_on_device(event, after, request, std::move(result));
  if (!found) throw std::logic_error("the stages refused an event that has no fault");
  result = std::move(*found);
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
      [&](std::size_t count, const auto& work) { implementation_->finder->for_each_event(count, work); },
      [&](std::size_t index) { find_into(results[index], events[index], request); });
}

std::vector<std::array<std::uint32_t, 2>> TrackFinder::connections() const {
  const DetectorView& detector = implementation_->setup.detector;
  const auto modules = geometry().modules();
  std::vector<std::array<std::uint32_t, 2>> pairs;
  for (const ModuleId from : detector.frames.rows) {
    for (const Range<ModuleId>& run : detector.successors[from]) {
      for (const ModuleId to : run) pairs.push_back({modules[from.value].id, modules[to.value].id});
    }
  }
  return pairs;
}

const Geometry& TrackFinder::geometry() const { return implementation_->setup.geometry; }
const Settings& TrackFinder::settings() const { return implementation_->setup.detector.settings; }
const Conditions& TrackFinder::conditions() const { return implementation_->setup.conditions; }
int TrackFinder::threads() const { return implementation_->threads.all().threads(); }

}  // namespace driftline::lst
