#include <arrow/table.h>

#include <format>
#include <set>

#include "driftline/error.hpp"
#include "driftline/jobs/silicon/job.hpp"
#include "io/file/arrow_status.hpp"
#include "io/file/file.hpp"
#include "jobs/input_warnings.hpp"
#include "jobs/outputs.hpp"

namespace driftline::jobs {
namespace {

namespace fs = std::filesystem;

bool has_format(const fs::path& path, io::Format format) { return path != "-" && io::format_of(path) == format; }

/// With the truth, which tracking does not read, but which no output should replace.
std::vector<fs::path> files_to_keep(const SiliconOptions& options, const Files& files) {
  std::vector<fs::path> kept;
  for (const auto& source : {options.geometry, options.field_map}) {
    if (source && std::holds_alternative<fs::path>(*source)) kept.push_back(std::get<fs::path>(*source));
  }
  for (const fs::path& input : files.inputs) {
    for (const io::EventFiles& event : io::event_files(input)) {
      for (const auto& file : {std::optional(event.hits), event.cells, event.truth, event.particles}) {
        if (file) kept.push_back(*file);
      }
    }
  }
  return kept;
}

void require_usable_outputs(const SiliconOptions& options, const Files& files,
                            const std::optional<fs::path>& submission) {
  if (files.dump) throw InputError("tracking from hits alone has no stages to dump");
  std::vector<fs::path> taken = files_to_keep(options, files);
  io::require_usable_output(files.output, taken);
  taken.push_back(files.output);
  if (submission) io::require_usable_output(*submission, taken);
  if (has_format(files.output, io::Format::npy) && (!submission || files.inputs.size() > 1)) {
    throw InputError(files.output.string() +
                     ": .npy holds neither lists of hits nor names of files, so it needs --submission and one input");
  }
}

}  // namespace

silicon::Summary track_files(const SiliconArguments& arguments, const Files& files,
                             const std::optional<fs::path>& submission, const Listener& listener) {
  require_usable_outputs(arguments.options, files, submission);
  const SiliconJob job(arguments.options);
  if (files.dry_run) return {};

  io::SiliconInput input = arguments.input;
  input.hits.assign(files.inputs.begin(), files.inputs.end());
  io::TableWriter tracks(files.output, short_patience);
  io::TableWriter hits(submission.value_or(""), short_patience);
  InputWarnings<silicon::Summary> warnings(files, listener);
  silicon::Summary summary;
  std::set<std::pair<std::size_t, std::size_t>> written;
  const auto write = [&](std::size_t place, std::size_t number, const SiliconTables& event) {
    // The column `file` tells the inputs' tracks apart, but a submission has none.
    if (!written.emplace(submission ? 0 : place, number).second) {
      throw InputError(std::format("{}: there is a second event {}, and the output could not tell the two apart",
                                   files.inputs[place].string(), number));
    }
    io::Table table = with_label(event.tracks, file_label(files, place));
    if (has_format(files.output, io::Format::npy))
      table = io::checked(table->RemoveColumn(table->schema()->GetFieldIndex("hit_ids")));
    tracks.append(table);
    if (submission) hits.append(event.submission);
    warnings.add(place, event.summary);
    summary += event.summary;
  };
  job.for_each_event(input, listener, write);
  tracks.finish();
  if (submission) hits.commit();
  tracks.commit();
  warnings.finish();
  return summary;
}

}  // namespace driftline::jobs
