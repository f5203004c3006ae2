#include "commands.hpp"
#include "console.hpp"
#include "driftline/error.hpp"

namespace driftline::cli {
namespace {

std::vector<Path> files_read_by(const TpcCluster& command) {
  std::vector<Path> files = command.inputs;
  const io::TpcOptions& options = command.finder.options;
  for (const auto& source : {options.geometry, options.gains, options.pedestals}) {
    if (source) files.push_back(std::get<Path>(*source));
  }
  return files;
}

}  // namespace

io::LoadedDigits TpcFinderArguments::load(const Path& input) const {
  io::LoadedDigits digits = io::load_digits(input, axes);
  if (no_labels) digits.view.label_offsets = {};
  return digits;
}

void run(const TpcCluster& command, const Common& common) {
  Console console(common.quiet);
  const std::vector<Path> files_read = files_read_by(command);
  io::require_usable_output(command.output, files_read);
  if (command.dump && exists(*command.dump) && !is_directory(*command.dump)) {
    throw InputError(command.dump->string() + ": --dump needs a folder, and this is a file");
  }
  io::TpcOptions options = command.finder.options;
  options.execution = common.execution;
  io::TpcJob job(options);

  std::vector<io::Table> clusters;
  std::map<std::string, std::vector<io::Table>> stages;
  tpc::Summary summary;
  constexpr double share_before_writing = 0.8;
  const double step = share_before_writing / static_cast<double>(command.inputs.size());
  for (const Path& input : command.inputs) {
    const double start = step * static_cast<double>(clusters.size());
    console.stage("reading", start, start);
    const io::LoadedDigits digits = command.finder.load(input);
    job.finder_for(digits);  // A fault in the options is not this file's.
    const tpc::Request request{.digit_states = command.dump.has_value(),
                               .progress = console.stage("finding", start + step / 2, start + step)};
    const io::ClusterTables tables =
        naming(input.string(), [&] { return job.cluster(digits, command.finder.packed, request); });
    clusters.push_back(tables.clusters);
    for (const auto& [name, table] : tables.stages) stages[name].push_back(table);
    summary += tables.summary;
  }

  console.stage("writing", share_before_writing, 1);
  if (command.dump) {
    create_directories(*command.dump);
    for (const auto& [name, tables] : stages) {
      const Path path = *command.dump / (name + ".csv.gz");
      io::require_usable_output(path, files_read);
      io::write_table(io::stack(tables, command.inputs), path);
    }
  }
  io::write_table(io::stack(clusters, command.inputs), command.output);
  for (const std::string& warning : summary.warnings()) console.warn(warning);
  console.summarise(summary.text());
}

}  // namespace driftline::cli
