#include "driftline/lst/track_finder.hpp"

#include <format>

#include "core/progress_meter.hpp"
#include "driftline/error.hpp"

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
  std::vector<Result> results(events.size());
  std::vector<std::uint8_t> failed(events.size());
  ProgressMeter meter(request.progress, events.size());
  implementation_->finder->for_each_event(events.size(), [&](std::size_t index) {
    try {
      results[index] = find(events[index], request);
    } catch (const InputError&) {
      failed[index] = 1;
    } catch (const DeviceMemoryError&) {
      failed[index] = 1;
    }
    meter.advance(1);
  });
  // Again and in order, so that the first fault is reported however the threads ran, and each has the GPU to itself.
  for (std::size_t index = 0; index < events.size(); ++index) {
    if (failed[index] == 0) continue;
    const std::string name = std::format("event {}", first_number + index);
    try {
      results[index] = naming(name, [&] { return find(events[index], request); });
    } catch (const DeviceMemoryError& error) {
      throw DeviceMemoryError(name + ": " + error.what());
    }
  }
  return results;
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
