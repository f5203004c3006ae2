#include <algorithm>
#include <format>
#include <iostream>
#include <limits>

#include "commands.hpp"
#include "driftline/error.hpp"
#include "driftline/io/lst/events.hpp"

namespace driftline::cli {
namespace {

using StageTimes = std::vector<StageTime>;

void add_to(StageTimes& sums, const StageTimes& more) {
  sums.resize(more.size());
  for (std::size_t stage = 0; stage < sums.size(); ++stage)
    sums[stage] = {more[stage].stage, sums[stage].seconds + more[stage].seconds};
}

struct Timing {
  double seconds = std::numeric_limits<double>::infinity();
  StageTimes stages;
};

/// The least over the passes, of the whole and of each stage. `pass(true)` returns the stages' times: reading the
/// clock between them costs time, so they are measured in passes of their own.
Timing time_passes(const BenchArguments& bench, const std::function<StageTimes(bool)>& pass) {
  Timing timing;
  const Stopwatch total;
  for (int number = 0; number < bench.passes || total.seconds() < bench.seconds; ++number) {
    const Stopwatch stopwatch;
    pass(false);
    timing.seconds = std::min(timing.seconds, stopwatch.seconds());
    if (number % 4 != 0) continue;
    const StageTimes stages = pass(true);
    if (timing.stages.empty()) timing.stages = stages;
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
      timing.stages[stage].seconds = std::min(timing.stages[stage].seconds, stages[stage].seconds);
    }
  }
  return timing;
}

struct Unit {
  std::string_view name;
  double per_second;
};

void report(const BenchArguments& bench, const Timing& timing, std::size_t items, const Unit& unit) {
  const double scale = unit.per_second / static_cast<double>(items);
  const Figures figures{
      {"seconds", timing.seconds}, {"items", static_cast<double>(items)}, {unit.name, scale * timing.seconds}};
  Figures stages;
  for (const auto& [stage, seconds] : timing.stages) stages.emplace_back(stage, bench.json ? seconds : scale * seconds);
  if (bench.json) {
    std::cout << std::format("{{{}, \"stages\": {{{}}}}}\n", json_members(figures), json_members(stages));
    return;
  }
  print_figures(figures);
  if (!stages.empty()) std::cout << '\n' << unit.name << " by stage, summed over threads\n";
  print_figures(stages);
}

template <class Finder, class Event>
void time_events(const BenchArguments& bench, const Finder& finder, const std::vector<Event>& events) {
  std::vector<decltype(events.front().view())> views(events.size());
  std::ranges::transform(events, views.begin(), &Event::view);
  const Timing timing = time_passes(bench, [&](bool by_stage) {
    StageTimes sums;
    for (const auto& result : finder.find_each(views, {.stage_times = by_stage})) add_to(sums, result.stage_times);
    return sums;
  });
  report(bench, timing, events.size(), {"ms_per_event", 1e3});
}

}  // namespace

void run(const TpcBench& command, Console& console) {
  const jobs::TpcJob job(command.arguments.options);
  io::FrameOptions reading = command.arguments.reading(job);
  reading.whole = true;
  std::vector<io::FramePart> parts;
  console.warn_all(
      io::for_each_part(command.bench.input, reading, [&](const io::FramePart& part) { parts.push_back(part); }));
  job.finder_for(parts.front().digits);
  jobs::FoundClusters found(command.arguments.packed);
  tpc::Summary summary;
  const auto pass = [&](bool by_stage) {
    StageTimes sums;
    summary = {};
    for (const io::FramePart& part : parts) {
      job.cluster(part, {.stage_times = by_stage}, found);
      summary += found.summary();
      std::visit([&](const auto& result) { add_to(sums, result.stage_times); }, found.result);
    }
    return sums;
  };
  const Timing timing = naming(command.bench.input.string(), [&] { return time_passes(command.bench, pass); });
  console.warn_all(summary.warnings());
  report(command.bench, timing, summary.digits, {"ns_per_digit", 1e9});
}

void run(const LstBench& command, Console& console) {
  const jobs::LstJob job(command.arguments.options);
  const io::EventInput input{command.bench.input, command.arguments.events};
  // Untimed, and with the events' own numbers in any error.
  const lst::Summary summary = job.track(input).summary;
  console.warn_all(summary.warnings());
  std::vector<lst::Event> events;
  io::EventReader reader(input, false);
  while (auto labelled = reader.next()) events.push_back(std::move(labelled->event));
  time_events(command.bench, job.finder(), events);
}

void run(const SiliconBench& command, Console& console) {
  const jobs::SiliconJob job(command.arguments.options);
  io::SiliconInput input = command.arguments.input;
  input.hits = {command.bench.input};
  std::vector<silicon::Event> events;
  silicon::Summary summary;
  io::SiliconReader reader(input, job.finder().geometry(), false);
  while (const auto pending = reader.next()) {
    io::SiliconEvent event = pending->load();
    console.warn_all(event.warnings);
    // Untimed, and with the event's own name in any error.
    summary += naming(event.name, [&] { return job.finder().find(event.hits.view()).summary; });
    events.push_back(std::move(event.hits));
  }
  console.warn_all(reader.warnings());
  console.warn_all(summary.warnings());
  time_events(command.bench, job.finder(), events);
}

}  // namespace driftline::cli
