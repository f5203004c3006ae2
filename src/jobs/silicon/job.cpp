#include "driftline/jobs/silicon/job.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <utility>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "driftline/io/lst/conditions.hpp"
#include "driftline/io/silicon/geometry.hpp"
#include "driftline/io/silicon/tables.hpp"
#include "driftline/jobs/provenance.hpp"
#include "io/onnx/model.hpp"
#include "jobs/outputs.hpp"
#include "jobs/shared_progress.hpp"
#include "jobs/stream.hpp"

namespace driftline::jobs {
namespace {

silicon::Networks silicon_networks(const std::filesystem::path& folder) {
  if (folder == "shipped") return silicon::Networks::shipped();
  silicon::Networks networks;
  for (const auto& [name, network] : silicon::network_roles)
    networks.*network = io::read_network(folder / std::format("{}.onnx", name));
  return networks;
}

silicon::TrackFinder silicon_finder(const SiliconOptions& options, const silicon::Networks& networks) {
  if (!options.geometry) throw InputError("tracking needs the modules; name their detectors.csv with --geometry");
  silicon::Settings settings = silicon::Settings::preset(options.preset);
  io::configure(describe(settings), options.config, options.assignments);
  silicon::Conditions conditions;
  if (options.field_map) conditions.field_map = io::load_field_map(*options.field_map);
  return silicon::TrackFinder(silicon_geometry(*options.geometry), settings, networks, options.execution,
                              std::move(conditions));
}

/// Hits and modules that are both in cm fit each other, and give tracks with a tenth of their momentum.
std::vector<std::string> doubts_of_unit(const silicon::Geometry& geometry) {
  // In mm. Beam pipes are wider than the first, and the second is a tenth of the widest trackers.
  constexpr float narrowest_pipe = 8;
  constexpr float small_tracker = 150;
  const auto radius = [](const silicon::Module& module) { return std::hypot(module.centre.x, module.centre.y); };
  const auto [inner, outer] = std::ranges::minmax(geometry.modules() | std::views::transform(radius));
  if (inner >= narrowest_pipe || outer >= small_tracker) return {};
  return {
      std::format("the modules of {} lie {:.3g} to {:.3g} mm from the z axis; if its lengths are in cm, every "
                  "momentum is wrong, since mm are needed",
                  geometry.name(), inner, outer)};
}

struct EventSlot {
  io::SiliconReader::Pending pending;
  std::size_t number;
  std::vector<std::string> warnings;
  SiliconTables tables;
};

}  // namespace

silicon::Geometry silicon_geometry(const io::TableSource& source) {
  const auto* path = std::get_if<std::filesystem::path>(&source);
  return path != nullptr && *path == "builtin" ? sim::toy_silicon_geometry() : io::load_detectors(source);
}

SiliconJob::SiliconJob(const SiliconOptions& options) : SiliconJob(options, silicon_networks(options.networks)) {}

SiliconJob::SiliconJob(const SiliconOptions& options, const silicon::Networks& networks)
    : finder_(silicon_finder(options, networks)) {
  silicon::Settings settings = finder_.settings();
  const auto& map = finder_.conditions().field_map;
  provenance_ =
      to_toml(describe(settings)) + notes_on(finder_.geometry()) + (map ? notes_on(*map) : "") + notes_on(networks);
}

void SiliconJob::for_each_event(const io::SiliconInput& input, const Listener& listener,
                                const std::function<void(std::size_t, std::size_t, const SiliconTables&)>& take) const {
  const std::string record =
      provenance_ + note("events", input.events.text()) + note("cells", input.with_cells ? "" : "unused");
  io::SiliconReader reader(input, finder_.geometry(), false);
  listener.warn(doubts_of_unit(finder_.geometry()));
  SharedProgress progress(listener.progress);
  // Twice the threads, so that they can go on past an event that takes longer than the others.
  std::vector<EventSlot> slots(2 * static_cast<std::size_t>(finder_.threads()));
  const auto read = [&](std::size_t slot) {
    auto pending = reader.next();
    if (pending) slots[slot].pending = std::move(*pending);
    return pending.has_value();
  };
  const auto find = [&](std::size_t slot) {
    EventSlot& own = slots[slot];
    const io::SiliconEvent event = own.pending.load();
    const silicon::Result result = naming(event.name, [&] { return finder_.find(event.hits.view()); });
    own.number = event.number;
    own.warnings = event.warnings;
    own.tables = {with_record(io::silicon_track_table(event, result), record, "tracks"),
                  with_record(io::submission_table(event, result), record, "submission"), result.summary};
    progress.reach(own.pending.share_read);
  };
  std::size_t events_with_warnings = 0;
  const auto write = [&](std::size_t slot) {
    const EventSlot own = std::exchange(slots[slot], {});
    if (!own.warnings.empty() && events_with_warnings++ == 0) listener.warn(own.warnings);
    take(own.pending.input, own.number, own.tables);
  };
  run({finder_.threads(), slots.size(), read, find, write});
  if (events_with_warnings > 1)
    listener.warn({"the same holds for " + counted(events_with_warnings - 1, "other event")});
  listener.warn(reader.warnings());
}

SiliconTables SiliconJob::track(const io::SiliconInput& input, const Listener& listener) const {
  Gathered gathered;
  silicon::Summary summary;
  for_each_event(input, listener, [&](std::size_t, std::size_t, const SiliconTables& event) {
    gathered.append({{"tracks", event.tracks}, {"submission", event.submission}});
    summary += event.summary;
  });
  listener.warn(summary.warnings());
  const NamedTables tables = gathered.joined();
  return {tables.at("tracks"), tables.at("submission"), summary};
}

}  // namespace driftline::jobs
