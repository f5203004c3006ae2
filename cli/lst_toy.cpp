#include <algorithm>
#include <format>
#include <iostream>

#include "commands.hpp"
#include "driftline/error.hpp"
#include "driftline/io/lst/conditions.hpp"
#include "driftline/io/lst/events.hpp"
#include "driftline/io/lst/geometry.hpp"
#include "driftline/jobs/provenance.hpp"

namespace driftline::cli {

void run(const LstSimulate& command, Console& console) {
  const jobs::LstOptions& options = command.arguments.options;
  io::require_usable_output(command.output, std::vector{std::get<Path>(options.geometry),
                                                        std::get<Path>(options.field_map.value_or(options.geometry))});
  sim::LstSettings settings = command.settings;
  settings.workload = sim::workload_named(command.workload);
  const lst::Geometry geometry = io::load_tracker(options.geometry);
  io::configure(describe(settings), std::nullopt, options.assignments);
  std::optional<lst::FieldMap> field_map;
  if (options.field_map) field_map = io::load_field_map(*options.field_map);
  const sim::LstSimulation simulation(geometry, settings, field_map);
  io::EventWriter writer(command.output, to_toml(describe(settings)) + jobs::note("workload", command.workload) +
                                             jobs::notes_on(geometry) + (field_map ? jobs::notes_on(*field_map) : ""));
  std::size_t hits = 0;
  const auto write = [&](const truth::LabelledEvent& event) {
    writer.append(event);
    hits += event.event.sensor.size();
  };
  simulation.for_each_event(write, options.execution.threads, console.listener("simulating").progress);
  writer.commit();
  console.summarise(std::format("{} outer hits in {} events of a toy simulation", hits, settings.events));
}

void run(const LstScore& command, Console& console) {
  if (command.candidates.empty() && !command.explain) throw InputError("give the candidates, or --explain");
  if (command.candidates.empty() && command.plots.file) throw InputError("--plots needs the candidates");
  if (command.candidates.size() > 1 && command.explain)
    throw InputError("--explain goes with one file of candidates, or with none");
  for (const std::string& flag : command.explain_flags) {
    if (!command.explain) console.warn(flag + " is idle without --explain");
  }
  const io::EventInput events{command.events, command.arguments.events};
  std::vector<truth::LstScore::Figure> figures;
  for (const Path& candidates : command.candidates) {
    figures = jobs::score_chosen_events(events, candidates, console.listener("scoring"));
    console.clear_bar();
    if (command.candidates.size() > 1 && !command.json) std::cout << candidates.string() << ":\n";
    if (!command.explain) print_counted_figures(figures, command.json);
  }
  if (command.explain) {
    const auto explanation = jobs::LstJob(command.arguments.options).explain(events, console.listener("tracking"));
    console.clear_bar();
    std::ranges::copy(explanation.figures(), std::back_inserter(figures));
    print_counted_figures(figures, command.json);
  }
  plot_scores("lst", command.events, command.candidates, command.plots);
}

}  // namespace driftline::cli
