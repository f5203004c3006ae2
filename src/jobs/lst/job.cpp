#include "driftline/jobs/lst/job.hpp"

#include <arrow/util/key_value_metadata.h>

#include "driftline/error.hpp"
#include "driftline/io/lst/events.hpp"
#include "driftline/io/lst/geometry.hpp"
#include "io/file/arrow_status.hpp"
#include "io/lst/tables.hpp"
#include "io/onnx/model.hpp"
#include "io/table/builder.hpp"

namespace driftline::jobs {
namespace {

namespace fs = std::filesystem;

lst::Networks load_networks(const fs::path& folder) {
  if (folder == "shipped") return lst::Networks::shipped();
  lst::Networks networks;
  if (folder == "none") return networks;
  for (const auto& [name, network] : lst::Networks::files) {
    const fs::path path = folder / name;
    const std::string bytes = io::read_model_file(path);
    networks.*network = naming(path.string(), [&] { return nn::Network::from_onnx(std::as_bytes(std::span(bytes))); });
  }
  return networks;
}

/// Reads a few events for each thread, tracks them and hands them to `tables_of`, whose tables it joins by name.
template <class TablesOf>
io::NamedTables track_in_batches(const lst::TrackFinder& finder, const io::TableSource& source,
                                 const lst::Request& request, bool with_truth, const Progress& progress,
                                 TablesOf tables_of) {
  const std::size_t hits_per_batch = std::size_t{400'000} * finder.threads();
  constexpr std::size_t most_events_per_batch = 1000;
  const auto* path = std::get_if<fs::path>(&source);
  io::EventReader reader(source, with_truth);
  std::map<std::string, std::vector<io::Table>> parts;
  std::size_t done = 0;
  // Once even for no events, which gives the tables their columns.
  do {
    std::vector<truth::LabelledEvent> events;
    for (std::size_t hits = 0;
         done + events.size() < reader.size() && hits < hits_per_batch && events.size() < most_events_per_batch;) {
      std::optional<truth::LabelledEvent> event = reader.next();
      if (!event) throw InputError("the events end before their stated number");
      hits += events.emplace_back(std::move(*event)).event.sensor.size();
    }
    std::vector<lst::EventView> views(events.size());
    std::ranges::transform(events, views.begin(),
                           [](const truth::LabelledEvent& labelled) { return labelled.event.view(); });
    const auto find = [&] { return finder.find_each(views, request, done); };
    const std::vector<lst::Result> results = path ? naming(path->string(), find) : find();
    for (const auto& [name, table] : tables_of(io::TrackedEvents{done, events, results})) parts[name].push_back(table);
    done += events.size();
    if (progress && done > 0) progress(static_cast<double>(done) / static_cast<double>(reader.size()));
  } while (done < reader.size());
  io::NamedTables joined;
  for (const auto& [name, tables] : parts) joined[name] = io::checked(arrow::ConcatenateTables(tables));
  return joined;
}

}  // namespace

lst::TrackFinder make_track_finder(const LstOptions& options) {
  lst::Settings settings;
  io::configure(describe(settings), options.config, options.assignments);
  return lst::TrackFinder(io::load_tracker(options.geometry), settings, load_networks(options.networks),
                          options.execution);
}

TrackTables track_events(const lst::TrackFinder& finder, const io::TableSource& events, bool with_stages,
                         const Progress& progress) {
  TrackTables tables;
  tables.stages = track_in_batches(
      finder, events, {.objects = with_stages}, false, progress, [&](const io::TrackedEvents& tracked) {
        for (const lst::Result& result : tracked.results) tables.summary += result.summary;
        io::NamedTables named = with_stages ? io::object_tables(tracked, finder) : io::NamedTables{};
        named["candidates"] = io::candidate_table(tracked);
        return named;
      });
  lst::Settings settings = finder.settings();
  const io::Table recorded =
      io::with_provenance(tables.stages.extract("candidates").mapped(), to_toml(describe(settings)));
  const auto metadata = recorded->schema()->metadata()->Copy();
  metadata->Append("driftline.table", "candidates");
  tables.candidates = recorded->ReplaceSchemaMetadata(metadata);
  return tables;
}

io::NamedTables training_tables(const lst::TrackFinder& finder, const io::TableSource& events,
                                std::size_t most_per_event) {
  return track_in_batches(finder, events, {.features = true}, true, {}, [&](const io::TrackedEvents& tracked) {
    return io::feature_tables(tracked, most_per_event);
  });
}

truth::LstExplanation explain_events(const lst::TrackFinder& finder, const io::TableSource& events,
                                     const Progress& progress) {
  truth::LstExplanation explanation;
  track_in_batches(finder, events, {.objects = true}, true, progress, [&](const io::TrackedEvents& tracked) {
    for (std::size_t i = 0; i < tracked.events.size(); ++i)
      explanation.add(finder.geometry(), tracked.events[i], tracked.results[i]);
    return io::NamedTables{};
  });
  return explanation;
}

io::Table connection_table(const lst::TrackFinder& finder) {
  const auto pairs = finder.connections();
  return io::TableBuilder()
      .add("inner", pairs, [](const auto& pair) { return pair[0]; })
      .add("outer", pairs, [](const auto& pair) { return pair[1]; })
      .table();
}

}  // namespace driftline::jobs
