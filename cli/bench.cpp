#include <algorithm>
#include <format>
#include <iostream>
#include <limits>

#include "commands.hpp"
#include "console.hpp"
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
    naming(bench.input.string(), [&] { pass(false); });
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

}  // namespace

void run(const TpcBench& command, const Common& common) {
  jobs::TpcOptions options = command.finder.options;
  options.execution = common.execution;
  const jobs::TpcJob job(options);
  io::FrameOptions reading = job.frame_options(command.finder.axes, !command.finder.no_labels);
  reading.whole = true;
  std::vector<io::FramePart> parts;
  naming(command.bench.input.string(), [&] {
    const io::PartReader read = io::read_in_parts(command.bench.input, reading);
    while (auto part = read()) parts.push_back(std::move(*part));
  });
  job.finder_for(parts.front().digits);
  jobs::FoundClusters found(command.finder.packed);
  std::size_t digits = 0;
  const Timing timing = time_passes(command.bench, [&](bool by_stage) {
    StageTimes sums;
    digits = 0;
    for (const io::FramePart& part : parts) {
      job.cluster(part, {.stage_times = by_stage}, found);
      digits += found.summary().digits;
      std::visit([&](const auto& result) { add_to(sums, result.stage_times); }, found.result);
    }
    return sums;
  });
  report(command.bench, timing, digits, {"ns_per_digit", 1e9});
}

void run(const LstBench& command, const Common& common) {
  jobs::LstOptions options = command.options;
  options.execution = common.execution;
  const lst::TrackFinder finder = jobs::make_track_finder(options);
  std::vector<lst::Event> events;
  io::EventReader reader(command.bench.input, false);
  while (auto labelled = reader.next()) events.push_back(std::move(labelled->event));
  std::vector<lst::EventView> views(events.size());
  std::ranges::transform(events, views.begin(), &lst::Event::view);

  const Timing timing = time_passes(command.bench, [&](bool by_stage) {
    StageTimes sums;
    for (const lst::Result& result : finder.find_each(views, {.stage_times = by_stage}))
      add_to(sums, result.stage_times);
    return sums;
  });
  report(command.bench, timing, events.size(), {"ms_per_event", 1e3});
}

}  // namespace driftline::cli
