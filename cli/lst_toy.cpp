#include <algorithm>
#include <format>
#include <iostream>

#include "commands.hpp"
#include "console.hpp"
#include "driftline/error.hpp"
#include "driftline/io/lst/events.hpp"
#include "driftline/io/lst/geometry.hpp"

namespace driftline::cli {
namespace {

std::vector<truth::LstScore::Figure> explanation_of(const LstScore& command, const Common& common) {
  Console console(common.quiet);
  jobs::LstOptions options = command.options;
  options.execution = common.execution;
  return jobs::explain_events(jobs::make_track_finder(options), command.events, console.stage("tracking", 0, 1))
      .figures();
}

void print_counted_figures(const std::vector<truth::LstScore::Figure>& figures, bool as_json) {
  std::string json;
  for (const auto& [name, value, count] : figures) {
    if (as_json) {
      json += std::format("{}\"{}\": {{{}}}", json.empty() ? "" : ", ", name,
                          json_members({{"value", value}, {"n", static_cast<double>(count)}}));
    } else if (count > 0) {
      std::cout << std::format("{:<38}{:>10.4f}  of {}\n", name, value, count);
    }
  }
  if (as_json) std::cout << '{' << json << "}\n";
}

}  // namespace

void run(const LstSimulate& command, const Common& common) {
  Console console(common.quiet);
  io::require_usable_output(command.output, std::vector{command.geometry});
  sim::LstSettings settings = command.settings;
  const sim::LstSimulation simulation(io::load_tracker(command.geometry), settings);
  io::EventWriter writer(command.output, to_toml(describe(settings)));
  std::size_t hits = 0;
  const auto write = [&](const truth::LabelledEvent& event) {
    writer.append(event);
    hits += event.event.sensor.size();
  };
  simulation.for_each_event(write, common.execution.threads, console.stage("simulating", 0, 1));
  writer.commit();
  console.summarise(std::format("{} outer hits in {} events of a toy simulation", hits, settings.events));
}

void run(const LstScore& command, const Common& common) {
  if (command.candidates.empty() && !command.explain) throw InputError("give the candidates, or --explain");
  if (command.candidates.empty() && command.plots.file) throw InputError("--plots needs the candidates");
  if (command.candidates.size() > 1) {
    if (command.explain) throw InputError("--explain goes with one file of candidates, or with none");
    for (const Path& candidates : command.candidates) {
      const auto figures = jobs::score_candidates(command.events, candidates);
      if (!command.json) std::cout << candidates.string() << ":\n";
      print_counted_figures(figures, command.json);
    }
  } else {
    std::vector<truth::LstScore::Figure> figures;
    if (!command.candidates.empty()) figures = jobs::score_candidates(command.events, command.candidates.front());
    if (command.explain) std::ranges::copy(explanation_of(command, common), std::back_inserter(figures));
    print_counted_figures(figures, command.json);
  }
  plot_scores("lst", command.events, command.candidates, command.plots);
}

}  // namespace driftline::cli
