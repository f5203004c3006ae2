#include "jobs/input_warnings.hpp"
#include "jobs/lst/batches.hpp"
#include "jobs/lst/matching.hpp"

namespace driftline::jobs {

lst::Summary track_files(const LstArguments& arguments, const Files& files, const Listener& listener) {
  const LstExtras& extras = arguments.extras;
  std::vector<std::string_view> stages{"mini_doublets", "segments",           "triplets",        "quintuplets",
                                       "seeds",         "seeded_quintuplets", "seeded_triplets", "tracks"};
  if (extras.truth) stages.emplace_back("particles");
  if (extras.features && !files.dump && !files.dry_run) listener.warn({"--features is idle without --dump"});
  std::vector<std::filesystem::path> also_read;
  const LstOptions& options = arguments.options;
  for (const auto& source : {std::optional(options.geometry), options.field_map, options.material}) {
    if (source && std::holds_alternative<std::filesystem::path>(*source))
      also_read.push_back(std::get<std::filesystem::path>(*source));
  }
  Dump dump(files, {stages, ".parquet"}, also_read);
  if (extras.ntuple) require_ntuple_format(files.output);
  const LstJob job(options);
  if (files.dry_run) return {};

  std::vector<io::EventInput> inputs;
  inputs.reserve(files.inputs.size());
  for (const auto& input : files.inputs) inputs.push_back({input, arguments.events});
  io::TableWriter output(files.output, short_patience);
  const auto tabulate = [&](const EventBatch& batch) {
    return with_label(tables_of(batch, job, inputs[batch.input], files.dump.has_value(), extras),
                      file_label(files, batch.input));
  };
  InputWarnings<lst::Summary> warnings(files, listener);
  const auto write = [&](const EventBatch& batch) {
    for (const lst::Result& result : batch.results) warnings.add(batch.input, result.summary);
    NamedTables tables = batch.tables;
    output.append(tables.extract("candidates").mapped());
    dump.append(tables);
  };
  const lst::Summary summary = track_in_batches(job, inputs,
                                                {.request = {.features = files.dump.has_value()},
                                                 .with_truth = extras.need_truth(),
                                                 .tabulate = tabulate,
                                                 .take = write,
                                                 .progress = listener.progress});
  dump.commit([&] { output.commit(); });
  warnings.finish();
  return summary;
}

}  // namespace driftline::jobs
