#include <array>

#include "jobs/input_warnings.hpp"
#include "jobs/lst/batches.hpp"

namespace driftline::jobs {

lst::Summary track_files(const LstArguments& arguments, const Files& files, const Listener& listener) {
  constexpr std::array<std::string_view, 8> stages{"mini_doublets",   "segments", "triplets",
                                                   "quintuplets",     "seeds",    "seeded_quintuplets",
                                                   "seeded_triplets", "tracks"};
  std::vector<std::filesystem::path> also_read;
  const LstOptions& options = arguments.options;
  for (const auto& source : {std::optional(options.geometry), options.field_map, options.material}) {
    if (source && std::holds_alternative<std::filesystem::path>(*source))
      also_read.push_back(std::get<std::filesystem::path>(*source));
  }
  Dump dump(files, {stages, ".parquet"}, also_read);
  const LstJob job(options);
  if (files.dry_run) return {};

  std::vector<io::EventInput> inputs;
  inputs.reserve(files.inputs.size());
  for (const auto& input : files.inputs) inputs.push_back({input, arguments.events});
  io::TableWriter output(files.output, short_patience);
  const auto tabulate = [&](const EventBatch& batch) {
    return with_label(tables_of(batch, job, arguments.events, files.dump.has_value()), file_label(files, batch.input));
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
                                                 .tabulate = tabulate,
                                                 .take = write,
                                                 .progress = listener.progress});
  dump.commit([&] { output.commit(); });
  warnings.finish();
  return summary;
}

}  // namespace driftline::jobs
