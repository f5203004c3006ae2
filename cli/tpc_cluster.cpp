#include "commands.hpp"
#include "console.hpp"
#include "driftline/error.hpp"
#include "outputs.hpp"

namespace driftline::cli {
namespace {

std::vector<Path> tables_read_by(const io::TpcOptions& options) {
  std::vector<Path> files;
  for (const auto& source : {options.geometry, options.gains, options.pedestals}) {
    if (source) files.push_back(std::get<Path>(*source));
  }
  for (const auto& file : {options.networks.classifier, options.networks.regressor, options.networks.pair_regressor}) {
    if (file) files.push_back(*file);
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
  Outputs outputs(command.output, command.dump, ".csv.gz", command.inputs, tables_read_by(command.finder.options));
  io::TpcOptions options = command.finder.options;
  options.execution = common.execution;
  io::TpcJob job(options);

  tpc::Summary summary;
  constexpr double share_before_writing = 0.8;
  const double step = share_before_writing / static_cast<double>(command.inputs.size());
  for (const Path& input : command.inputs) {
    const double start = step * static_cast<double>(outputs.size());
    console.stage("reading", start, start);
    const io::LoadedDigits digits = command.finder.load(input);
    job.finder_for(digits);  // A fault in the options is not this file's.
    const tpc::Request request{.digit_states = command.dump.has_value(),
                               .progress = console.stage("finding", start + step / 2, start + step)};
    const io::ClusterTables tables =
        naming(input.string(), [&] { return job.cluster(digits, command.finder.packed, request); });
    outputs.add(tables.clusters, tables.stages);
    summary += tables.summary;
  }

  console.stage("writing", share_before_writing, 1);
  outputs.write();
  for (const std::string& warning : summary.warnings()) console.warn(warning);
  console.summarise(summary.text());
}

}  // namespace driftline::cli
