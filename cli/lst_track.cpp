#include <algorithm>
#include <format>

#include "commands.hpp"
#include "console.hpp"
#include "driftline/io/lst/geometry.hpp"
#include "outputs.hpp"

namespace driftline::cli {
namespace {

lst::TrackFinder finder_of(jobs::LstOptions options, const Common& common) {
  options.execution = common.execution;
  return jobs::make_track_finder(options);
}

}  // namespace

void run(const LstTrack& command, const Common& common) {
  Console console(common.quiet);
  Outputs outputs(command.output, command.dump, ".parquet", command.inputs, {std::get<Path>(command.options.geometry)});
  const lst::TrackFinder finder = finder_of(command.options, common);
  lst::Summary summary;
  const double step = 1 / static_cast<double>(command.inputs.size());
  for (std::size_t file = 0; file < command.inputs.size(); ++file) {
    const Path& input = command.inputs[file];
    const double start = step * static_cast<double>(file);
    const jobs::TrackTables tables =
        jobs::track_events(finder, input, command.dump.has_value(), console.stage("tracking", start, start + step));
    outputs.add(input, tables.candidates);
    outputs.add_stages(input, tables.stages);
    summary += tables.summary;
  }
  console.stage("writing", 1, 1);
  outputs.write();
  console.summarise(summary.text());
}

void run(const LstGeometry& command, const Common& common) {
  const Path source = std::get<Path>(command.options.geometry);
  if (command.output) io::require_usable_output(*command.output, std::vector{source});
  if (command.connections)
    io::require_usable_output(*command.connections, std::vector{source, command.output.value_or(source)});
  Console console(common.quiet);
  const lst::TrackFinder finder = finder_of(command.options, common);
  if (command.output) io::write_table(io::module_table(finder.geometry()), *command.output);
  if (command.connections) io::write_table(jobs::connection_table(finder), *command.connections);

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
