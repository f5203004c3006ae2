// From files of digits or pages to files.
#include <arrow/table.h>

#include <array>

#include "driftline/error.hpp"
#include "driftline/jobs/tpc/writers.hpp"
#include "jobs/input_warnings.hpp"
#include "jobs/tpc/joined_rows.hpp"
#include "jobs/tpc/raw_sets.hpp"

namespace driftline::jobs {
namespace {

std::vector<std::filesystem::path> files_read_by(const TpcOptions& options) {
  std::vector<std::filesystem::path> files;
  for (const auto& source :
       {options.geometry, options.gains, options.gain_map, options.pedestals, options.channel_map}) {
    if (const auto* path = source ? std::get_if<std::filesystem::path>(&*source) : nullptr) files.push_back(*path);
  }
  for (const auto& file : {options.networks.classifier, options.networks.regressor, options.networks.pair_regressor}) {
    if (file) files.push_back(*file);
  }
  return files;
}

}  // namespace

tpc::Summary cluster_files(const TpcArguments& arguments, const Files& files, const Listener& listener) {
  const JoinedInputs joined(files);
  const TranslatedTpcOptions translated = translate_o2_keys(arguments.options);
  constexpr std::array<std::string_view, 4> stages{"peaks", "peaks_kept", "noisy_pads", "digit_states"};
  Dump dump(joined.files, {stages, ".csv.gz", joined.files.inputs.size() > 1}, files_read_by(translated.options));
  ClusterWriter output(files.output, arguments.branch_per_sector, arguments.options.execution.threads);
  const TpcJob job(translated);
  if (files.dry_run) return {};

  io::FrameOptions reading = with_feeds(arguments.reading(job), job);
  reading.raw_files = joined.raw_files;
  JoinedRows rows(job.execution().threads);
  tpc::Summary summary;
  InputWarnings<tpc::Summary> warnings(joined.files, listener);
  const auto work = [&](PartInHand& held, const Progress& progress) {
    const bool is_for_o2 = output.needs_packed() && job.finder_for(held.part.digits).geometry().has_pads_of_alice();
    held.earlier.keep_beside(files.output);
    find_clusters(job, reading, arguments.packed || is_for_o2,
                  {.digit_states = files.dump.has_value(), .progress = progress}, held);
  };
  const auto write = [&](PartInHand& held) {
    const auto label = file_label(joined.files, held.input, held.part.file);
    summary += held.found.summary();
    warnings.add(held.input, held.found.summary());
    if (output.needs_packed()) {
      rows.for_each(held, [&](const FoundClusters& piece) { output.append(piece, label); });
    } else {
      rows.for_each_table(held, [&](const io::Table& piece) { output.append_table(piece, label); });
    }
    dump.append(with_label(held.tables, label));
  };
  const std::vector<io::DigitSource> inputs(joined.files.inputs.begin(), joined.files.inputs.end());
  stream_parts(job, inputs, reading, {work, write, output.needs_packed()}, listener);
  dump.commit([&] { output.commit(); });
  listener.warn(output.warnings());
  warnings.finish();
  return summary;
}

std::int64_t decode_files(const TpcArguments& arguments, const Files& files, const Listener& listener) {
  const JoinedInputs joined(files);
  Dump no_stages({joined.files.inputs, files.output}, {}, files_read_by(arguments.options));
  const TpcJob job(arguments.options);
  if (files.dry_run) return 0;

  io::FrameOptions reading = arguments.reading(job);
  reading.latest_time = false;
  reading.raw_files = joined.raw_files;
  listener.warn(job.notes());
  io::TableWriter output(files.output);
  std::int64_t rows = 0;
  for (std::size_t input = 0; input < joined.files.inputs.size(); ++input) {
    const auto write = [&](const io::Table& table, const std::optional<std::string>& own_file = {}) {
      output.append(with_label(table, file_label(joined.files, input, own_file)));
      rows += table->num_rows();
    };
    const auto& path = joined.files.inputs[input];
    if (naming(path.string(), [&] { return io::read_chosen_native_clusters(path, reading, write); })) continue;
    const auto reach = [&](double share) {
      if (listener.progress)
        listener.progress((static_cast<double>(input) + share) / static_cast<double>(joined.files.inputs.size()));
    };
    const io::DigitSource source = path;
    stream_parts(job, {&source, 1}, reading,
                 {[&](PartInHand& held, const Progress&) { held.tables["digits"] = job.digits_of(held.part); },
                  [&](const PartInHand& held) { write(held.tables.at("digits"), held.part.file); }},
                 {reach, listener.on_warning});
  }
  no_stages.commit([&] { output.commit(); });
  return rows;
}

}  // namespace driftline::jobs
