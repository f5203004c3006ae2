#include <algorithm>
#include <format>

#include "commands.hpp"
#include "core/text.hpp"
#include "driftline/io/lst/geometry.hpp"
#include "driftline/io/table_writer.hpp"

namespace driftline::cli {

void run(const LstTrack& command, Console& console) {
  const lst::Summary summary = jobs::track_files(command.arguments, command.files, console.listener("tracking"));
  if (!command.files.dry_run) console.summarise(summary.text());
}

void run(const LstMatch& command, Console& console) {
  const std::size_t rows = jobs::match_files(command.arguments, command.events, command.candidates, command.output,
                                             console.listener("matching"));
  console.summarise(counted(rows, command.arguments.extras.ntuple ? "event" : "candidate") + " matched");
}

void run(const LstGeometry& command, Console& console) {
  const Path source = std::get<Path>(command.arguments.options.geometry);
  if (command.output) io::require_usable_output(*command.output, std::vector{source});
  if (command.connections)
    io::require_usable_output(*command.connections, std::vector{source, command.output.value_or(source)});
  const lst::TrackFinder finder = jobs::make_track_finder(command.arguments.options);
  console.warn_all(finder.find({}).summary.setup_warnings);
  io::TableWriter modules(command.output.value_or(""));
  if (command.output) {
    modules.append(io::module_table(finder.geometry()));
    modules.finish();
  }
  if (command.connections) io::write_table(jobs::connection_table(finder), *command.connections);
  if (command.output) modules.commit();

  const auto ours = finder.connections();
  std::string summary = std::format("{} modules with {} connections", finder.geometry().modules().size(), ours.size());
  if (exists(source / "module_connection_tracing_merged.bin")) {
    const auto theirs = io::load_cms_connections(source);
    const auto shared =
        std::ranges::count_if(theirs, [&](const auto& pair) { return std::ranges::binary_search(ours, pair); });
    summary += std::format(", which include {} of the {} in CMS's map", shared, theirs.size());
  }
  console.summarise(summary);
}

}  // namespace driftline::cli
