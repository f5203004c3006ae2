#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "driftline/io/config.hpp"
#include "driftline/io/silicon/events.hpp"
#include "driftline/jobs/files.hpp"
#include "driftline/silicon/track_finder.hpp"
#include "driftline/sim/silicon/simulation.hpp"
#include "driftline/truth/silicon/score.hpp"

// Tracking from hits alone, from files or tables to tables, as the command line and Python offer it.

namespace driftline::jobs {

/// Settings apply in this order, the later winning: preset, config, assignments.
struct SiliconOptions {
  std::optional<io::TableSource> geometry;  ///< Tracking needs it.
  std::optional<io::TableSource> field_map;
  std::string preset = "default";
  std::optional<std::filesystem::path> config;
  io::Assignments assignments;
  /// A folder with an ONNX file for each of silicon::network_roles, or "shipped".
  std::filesystem::path networks = "shipped";
  Execution execution;
};

/// As io::load_detectors, or the toy's for "builtin".
silicon::Geometry silicon_geometry(const io::TableSource& source);

struct SiliconTables {
  io::Table tracks;
  io::Table submission;
  silicon::Summary summary;
};

/// A finder, with the record of what it was made of. Its functions hold only a few events at a time, and name the first
/// bad one. Safe to share between threads.
class SiliconJob {
 public:
  explicit SiliconJob(const SiliconOptions& options);

  [[nodiscard]] const silicon::TrackFinder& finder() const { return finder_; }

  /// The listener hears the summary's warnings too.
  [[nodiscard]] SiliconTables track(const io::SiliconInput& input, const Listener& listener = {}) const;

  /// Hands `take` each event's tables in order, with its number and its place among the inputs.
  void for_each_event(
      const io::SiliconInput& input, const Listener& listener,
      const std::function<void(std::size_t place, std::size_t number, const SiliconTables&)>& take) const;

 private:
  SiliconJob(const SiliconOptions& options, const silicon::Networks& networks);

  silicon::TrackFinder finder_;
  std::string provenance_;
};

/// What a command is told besides its files.
struct SiliconArguments {
  SiliconOptions options;
  io::SiliconInput input;  ///< But for its hits.
};

/// The submission appears together with the tracks. There is no dump.
silicon::Summary track_files(const SiliconArguments& arguments, const Files& files,
                             const std::optional<std::filesystem::path>& submission, const Listener& listener = {});

/// The tracks have hit_ids, or are a submission. Those of other events are left out. A `field_map` gives the cuts its
/// field at the origin.
std::vector<truth::SiliconScore::Figure> score_tracks(const io::SiliconInput& events, const io::TableSource& tracks,
                                                      truth::SiliconCuts cuts,
                                                      const std::optional<io::TableSource>& field_map = std::nullopt,
                                                      const Listener& listener = {});

/// With hit ids from 1, as TrackML's are.
io::SiliconEvent numbered_event(sim::SiliconEvent event, std::size_t number);

/// Writes detectors.csv and each event's hits, truth and particles. Returns the number of hits.
std::size_t simulate_into(const std::filesystem::path& folder, const sim::SiliconSettings& settings,
                          const SiliconOptions& options, const Progress& progress = {});

}  // namespace driftline::jobs
