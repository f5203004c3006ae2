#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "driftline/io/config.hpp"
#include "driftline/io/table.hpp"
#include "driftline/lst/track_finder.hpp"
#include "driftline/truth/tracker/explanation.hpp"
#include "driftline/truth/tracker/score.hpp"

// Tracking from files or tables to tables, as the command line and Python offer it. docs/files.md lists the columns.

namespace driftline::jobs {

/// Settings apply in this order, the later winning: config, assignments.
struct LstOptions {
  std::optional<std::filesystem::path> config;
  io::Assignments assignments;
  io::TableSource geometry = std::filesystem::path("builtin");
  /// A folder with the files of lst::Networks, "shipped" or "none".
  std::filesystem::path networks = "shipped";
  Execution execution;
};

lst::TrackFinder make_track_finder(const LstOptions& options);

struct TrackTables {
  io::Table candidates;
  /// On request: mini_doublets, segments, triplets, quintuplets, seeds, seeded_quintuplets, seeded_triplets and tracks.
  std::map<std::string, io::Table> stages;
  lst::Summary summary;
};

/// Holds only a few events at a time.
TrackTables track_events(const lst::TrackFinder& finder, const io::TableSource& events, bool with_stages = false,
                         const Progress& progress = {});

/// For each kind of chain, its features and its truth, with at most `most_per_event` evenly spaced rows per event.
std::map<std::string, io::Table> training_tables(const lst::TrackFinder& finder, const io::TableSource& events,
                                                 std::size_t most_per_event);

std::vector<truth::LstScore::Figure> score_candidates(const io::TableSource& events, const io::TableSource& candidates);

/// Tracks events with truth, and finds where particles were lost and fakes were born.
truth::LstExplanation explain_events(const lst::TrackFinder& finder, const io::TableSource& events,
                                     const Progress& progress = {});

/// The columns inner and outer, of module ids.
io::Table connection_table(const lst::TrackFinder& finder);

}  // namespace driftline::jobs
