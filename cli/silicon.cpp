#include <format>
#include <iostream>

#include "commands.hpp"
#include "core/text.hpp"

namespace driftline::cli {

void run(const SiliconTrack& command, Console& console) {
  const silicon::Summary summary =
      jobs::track_files(command.arguments, command.files, command.submission, console.listener("tracking"));
  if (!command.files.dry_run) console.summarise(summary.text());
}

void run(const SiliconSimulate& command, Console& console) {
  const std::size_t hits = jobs::simulate_into(command.output, command.settings, command.arguments.options,
                                               console.listener("simulating").progress);
  console.summarise(
      std::format("{} in {} of a toy simulation", counted(hits, "hit"), counted(command.settings.events, "event")));
}

void run(const SiliconScore& command, Console& console) {
  const jobs::SiliconOptions& options = command.arguments.options;
  truth::SiliconCuts cuts = command.cuts;
  io::configure(describe(cuts), std::nullopt, options.assignments);
  io::SiliconInput events = command.arguments.input;
  events.hits = {command.hits};
  events.particles = command.particles;
  for (const Path& tracks : command.tracks) {
    const auto figures = jobs::score_tracks(events, tracks, cuts, options.field_map, console.listener("scoring"));
    console.clear_bar();
    if (command.tracks.size() > 1 && !command.json) std::cout << tracks.string() << ":\n";
    print_counted_figures(figures, command.json);
  }
}

}  // namespace driftline::cli
