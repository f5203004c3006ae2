#include "driftline/lst/track_finder.hpp"

#include "core/each_event.hpp"
#include "lst/checks/input.hpp"
#include "lst/implementation.hpp"

namespace driftline::lst {

TrackFinder::TrackFinder(Geometry geometry, const Settings& settings, const Networks& networks,
                         const Execution& execution, Conditions conditions)
    : implementation_(std::make_shared<Implementation>(std::move(geometry), settings, networks, execution,
                                                       std::move(conditions))) {}

Result TrackFinder::find(const EventView& event, const Request& request) const {
  require_sound_sizes(event);
  if (std::optional<Result> result = implementation_->finder->find(event, request)) return std::move(*result);
  require_sound_values(event, implementation_->setup.detector);
  throw std::logic_error("the stages refused an event that has no fault");
}

std::vector<Result> TrackFinder::find_each(std::span<const EventView> events, const Request& request,
                                           std::size_t first_number) const {
  return results_by_event(
      events.size(), first_number, request.progress,
      [&](std::size_t count, const auto& work) { implementation_->finder->for_each_event(count, work); },
      [&](std::size_t index) { return find(events[index], request); });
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
