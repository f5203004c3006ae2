#include <format>
#include <future>
#include <utility>

#include "commands.hpp"
#include "console.hpp"
#include "driftline/error.hpp"
#include "driftline/io/tpc/geometry.hpp"
#include "driftline/jobs/tpc/writers.hpp"
#include "outputs.hpp"

namespace driftline::cli {
namespace {

std::vector<Path> files_read_by(const jobs::TpcOptions& options) {
  std::vector<Path> files;
  for (const auto& source : {options.geometry, options.gains, options.pedestals, options.channel_map}) {
    if (source) files.push_back(std::get<Path>(*source));
  }
  for (const auto& file : {options.networks.classifier, options.networks.regressor, options.networks.pair_regressor}) {
    if (file) files.push_back(*file);
  }
  return files;
}

/// Reading and writing run beside the work, unless one thread is asked for or ROOT might be entered twice at once.
std::launch launch_policy(const Common& common, bool writes_root) {
  return common.execution.threads == 1 || writes_root ? std::launch::deferred : std::launch::async;
}

/// Calls `take` with each part of a file while the next one is read.
void read_ahead(const Path& input, const io::FrameOptions& options, std::launch policy, Console& console,
                const std::function<void(const io::FramePart&)>& take) {
  const io::PartReader read = naming(input.string(), [&] { return io::read_in_parts(input, options); });
  const auto read_named = [&] { return naming(input.string(), read); };
  auto next = std::async(std::launch::deferred, read_named);
  while (const std::optional<io::FramePart> part = next.get()) {
    next = std::async(policy, read_named);
    for (const std::string& warning : part->warnings) console.warn(std::format("{}: {}", input.string(), warning));
    take(*part);
  }
}

}  // namespace

void run(const TpcCluster& command, const Common& common) {
  Console console(common.quiet);
  Outputs outputs(command.output, command.dump, ".csv.gz", command.inputs, files_read_by(command.finder.options));
  jobs::ClusterWriter writer(command.output, command.branch_per_sector);
  jobs::TpcOptions options = command.finder.options;
  options.execution = common.execution;
  const jobs::TpcJob job(options);

  tpc::Summary summary;
  const std::launch policy = launch_policy(common, writer.needs_packed());
  const jobs::FoundClusters blank(command.finder.packed || writer.needs_packed());
  std::array results{blank, blank};  // One is filled while the other is written.
  std::size_t parts = 0;
  std::future<void> written = std::async(std::launch::deferred, [] {});
  const double step = 1 / static_cast<double>(command.inputs.size());
  for (std::size_t file = 0; file < command.inputs.size(); ++file) {
    const Path& input = command.inputs[file];
    const double start = step * static_cast<double>(file);
    double reached = start;
    console.stage("reading", start, start);
    const io::FrameOptions reading = job.frame_options(command.finder.axes, !command.finder.no_labels);
    read_ahead(input, reading, policy, console, [&](const io::FramePart& part) {
      job.finder_for(part.digits);  // A fault in the options is not this file's.
      const double from = std::exchange(reached, start + step * part.share_read);
      const tpc::Request request{.digit_states = command.dump.has_value(),
                                 .progress = console.stage("finding", from, reached)};
      jobs::FoundClusters& found = results[parts++ % 2];
      naming(input.string(), [&] { job.cluster(part, request, found); });
      summary += found.summary();
      if (command.dump) outputs.add_stages(input, found.stages());
      written.get();
      written = std::async(policy, [&, name = outputs.name_for(input)] { writer.append(found, name); });
    });
  }

  console.stage("writing", 1, 1);
  written.get();
  outputs.write_stages();
  writer.commit();
  for (const std::string& warning : summary.warnings()) console.warn(warning);
  console.summarise(summary.text());
}

void run(const TpcDecode& command, const Common& common) {
  Console console(common.quiet);
  Outputs outputs(command.output, std::nullopt, "", command.inputs, files_read_by(command.options));
  const jobs::TpcJob job(command.options);
  const double step = 1 / static_cast<double>(command.inputs.size());
  io::FrameOptions reading = job.frame_options("", !command.no_labels);
  reading.latest_time = false;
  for (std::size_t file = 0; file < command.inputs.size(); ++file) {
    const Path& input = command.inputs[file];
    const Progress progress =
        console.stage("decoding", step * static_cast<double>(file), step * static_cast<double>(file + 1));
    const auto add = [&](const io::Table& table) { outputs.add(input, table); };
    if (naming(input.string(), [&] { return io::read_native_clusters(input, add); })) continue;
    read_ahead(input, reading, std::launch::deferred, console, [&](const io::FramePart& part) {
      add(naming(input.string(), [&] { return job.digits_of(part); }));
      if (progress) progress(part.share_read);
    });
  }
  outputs.write();
  console.summarise(std::format("{} rows written", outputs.rows()));
}

void run(const TpcGeometry& command, const Common& common) {
  if (command.output) io::require_usable_output(*command.output, std::vector{command.source});
  Console console(common.quiet);
  const tpc::Geometry plane = io::load_pad_plane(command.source);
  if (command.output) io::write_table(io::pad_row_table(plane), *command.output);
  console.summarise(std::format("{} rows with {} pads in a sector", plane.rows(), plane.pads_per_sector()));
}

}  // namespace driftline::cli
