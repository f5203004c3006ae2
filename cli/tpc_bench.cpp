#include <algorithm>
#include <format>
#include <iostream>
#include <limits>

#include "commands.hpp"
#include "console.hpp"
#include "driftline/error.hpp"

namespace driftline::cli {
namespace {

template <class Result>
void time_passes(const TpcBench& command, const tpc::ClusterFinder& finder, const tpc::DigitView& digits) {
  Result result;
  double fastest = std::numeric_limits<double>::infinity();
  std::vector<tpc::StageTime> stage_times;
  const Stopwatch total;
  for (int pass = 0; pass < command.passes || total.seconds() < command.seconds; ++pass) {
    const Stopwatch stopwatch;
    finder.find_into(result, digits);
    fastest = std::min(fastest, stopwatch.seconds());
    if (pass % 4 != 0) continue;
    // Reading the clock between stages costs time, so they are measured in passes of their own.
    finder.find_into(result, digits, {.stage_times = true});
    if (stage_times.empty()) stage_times = result.stage_times;
    for (std::size_t stage = 0; stage < stage_times.size(); ++stage) {
      stage_times[stage].seconds = std::min(stage_times[stage].seconds, result.stage_times[stage].seconds);
    }
  }
  Figures stages;
  for (const auto& [stage, seconds] : stage_times) stages.emplace_back(stage, seconds);

  const auto items = static_cast<double>(digits.size());
  const Figures figures{{"seconds", fastest},
                        {"items", items},
                        {"clusters", static_cast<double>(result.summary.clusters)},
                        {"ns_per_digit", 1e9 * fastest / items}};
  if (command.json) {
    std::cout << std::format("{{{}, \"stages\": {{{}}}}}\n", json_members(figures), json_members(stages));
    return;
  }
  print_figures(figures);
  if (!stages.empty()) std::cout << "\nns per digit by stage, summed over threads\n";
  for (auto& stage : stages) stage.second *= 1e9 / items;
  print_figures(stages);
}

}  // namespace

void run(const TpcBench& command, const Common& common) {
  io::TpcOptions options = command.finder.options;
  options.execution = common.execution;
  io::TpcJob job(options);
  const io::LoadedDigits digits = command.finder.load(command.input);
  const tpc::ClusterFinder& finder = job.finder_for(digits);
  const auto time = command.finder.packed ? time_passes<tpc::PackedResult> : time_passes<tpc::Result>;
  naming(command.input.string(), [&] { time(command, finder, digits.view); });
}

}  // namespace driftline::cli
