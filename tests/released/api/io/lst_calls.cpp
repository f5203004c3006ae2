#include "checks.hpp"
#include "driftline/io/lst_events.hpp"
#include "driftline/io/lst_geometry.hpp"
#include "driftline/io/lst_job.hpp"

namespace released {
namespace {

[[gnu::used]] void use(const io::TableSource& source, const std::filesystem::path& path,
                       const sim::LabelledEvent& event, const std::string& settings) {
  io::EventReader reader(source, true);
  reader = io::EventReader(source, false);
  gives<std::optional<sim::LabelledEvent>>(reader.next());
  gives<std::size_t>(io::EventReader(std::move(reader)).size());
  io::EventWriter writer(path, settings);
  writer = io::EventWriter(path, settings);
  writer.append(event);
  io::EventWriter(std::move(writer)).commit();
  gives<io::Table>(io::event_table(std::span(&event, 1)));
  gives<lst::Geometry>(io::load_tracker(source));
  gives<io::Table>(io::module_table(io::load_tracker(source)));
  gives<std::vector<std::array<std::uint32_t, 2>>>(io::load_cms_connections(path));
}

[[gnu::used]] void use(const io::LstOptions& options, const io::TableSource& events, const Progress& progress) {
  const lst::TrackFinder finder = io::make_track_finder(options);
  gives<io::TrackTables>(io::track_events(finder, events));
  gives<io::TrackTables>(io::track_events(finder, events, true, progress));
  gives<std::map<std::string, io::Table>>(io::training_tables(finder, events, std::size_t{1}));
  gives<std::vector<sim::LstScore::Figure>>(io::score_candidates(events, events));
  gives<sim::LstExplanation>(io::explain_events(finder, events));
  gives<sim::LstExplanation>(io::explain_events(finder, events, progress));
  gives<io::Table>(io::connection_table(finder));
}

}  // namespace
}  // namespace released
