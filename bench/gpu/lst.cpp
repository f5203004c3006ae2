#include "core/executor.hpp"
#include "driftline/lst/track_finder.hpp"
#include "driftline/sim/tracker/simulation.hpp"
#include "measure.hpp"

namespace driftline::bench::for_lst {
namespace {

using namespace lst;

std::vector<Event> simulated(const Geometry& geometry, const sim::LstSettings& settings) {
  const sim::LstSimulation simulation(geometry, settings);
  std::vector<Event> events(settings.events);
  Executor(0).for_each(events.size(), [&](std::size_t number) { events[number] = simulation.event(number).event; });
  return events;
}

/// Ascending.
std::vector<double> seconds_alone(const Options& options, const TrackFinder& finder, const TrackFinder& on_cpu,
                                  const std::vector<Event>& events) {
  std::vector<double> seconds;
  for (const Event& event : events) {
    Result result;
    seconds.push_back(seconds_for(options, [&] { result = finder.find(event.view()); }));
    require_same(result.candidates == on_cpu.find(event.view()).candidates, "the candidates");
  }
  std::ranges::sort(seconds);
  return seconds;
}

}  // namespace

void measure(const Options& options) {
  const Geometry geometry = Geometry::builtin();
  const int count = options.quick ? 1 : 20;
  const auto crowded = simulated(
      geometry, {.workload = sim::Workload::collisions, .events = count, .pileup = options.quick ? 2.0F : 200.0F});
  const auto jets = simulated(geometry, {.workload = sim::Workload::jets, .events = count});
  for (const Cleaning cleaning : {Cleaning::standard, Cleaning::cms_2025}) {
    const std::string name = cleaning == Cleaning::standard ? "Tracking" : "Tracking with cms-2025";
    const TrackFinder on_cpu(geometry, {.cleaning = cleaning});
    const TrackFinder finder(geometry, {.cleaning = cleaning}, Networks::shipped(), options.execution);
    print_row(name + ", pile-up, one event alone", 1e3 * seconds_alone(options, finder, on_cpu, crowded)[count / 2],
              "ms, median");

    std::vector<EventView> views(options.quick ? 2 : 500);
    for (std::size_t index = 0; index < views.size(); ++index) views[index] = crowded[index % count].view();
    std::vector<Result> results;
    const double seconds = seconds_for(options, [&] { results = finder.find_each(views); });
    require_same(results.back().candidates == on_cpu.find(views.back()).candidates,
                 "the candidates of events in flight");
    print_row(name + ", pile-up, with copies", static_cast<double>(views.size()) / seconds, "events/s");
    for (const auto& [stage, spent] : finder.find(views.front(), {.stage_times = true}).stage_times)
      print_row("Stage " + stage, 1e3 * spent, "ms");

    const std::vector<double> dense = seconds_alone(options, finder, on_cpu, jets);
    print_row(name + ", jets", 1e3 * dense[count / 2], "ms, median");
    print_row(name + ", slowest jet event", dense.back() / dense[count / 2], "times the median");
  }
}

}  // namespace driftline::bench::for_lst
