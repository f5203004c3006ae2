#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "driftline/io/config.hpp"
#include "driftline/io/lst/events.hpp"
#include "driftline/io/table.hpp"
#include "driftline/jobs/files.hpp"
#include "driftline/lst/material_estimator.hpp"
#include "driftline/lst/track_finder.hpp"
#include "driftline/truth/tracker/explanation.hpp"
#include "driftline/truth/tracker/score.hpp"

// Tracking from files or tables to tables, as the command line and Python offer it. docs/files.md lists the columns.

namespace driftline::jobs {

/// Settings apply in this order, the later winning: preset, config, assignments.
struct LstOptions {
  std::optional<std::filesystem::path> config;
  io::Assignments assignments;
  io::TableSource geometry = std::filesystem::path("builtin");
  /// A folder with some or all files of lst::Networks, "shipped" or "none".
  std::filesystem::path networks = "shipped";
  Execution execution;
  std::optional<io::TableSource> field_map;
  /// A table, "shipped" or "uniform". Without one it is that in the folder of networks, or else "shipped".
  std::optional<io::TableSource> material;
  std::string preset = "default";
};

/// What `lst train` calls it in its folder.
inline constexpr std::string_view material_file = "material.csv";

lst::TrackFinder make_track_finder(const LstOptions& options);

/// What a result has beyond the plain tables. docs/cms-files.md and docs/gnn.md list the columns.
struct LstExtras {
  bool truth = false;     ///< Candidates and stages gain their particles, and the stage "particles" is new.
  bool features = false;  ///< The stages gain what a graph network would take, the embeddings' outputs too.
  bool ntuple = false;    ///< LST's own ntuple, with a row per event, takes the place of the candidates.

  [[nodiscard]] bool need_truth() const { return truth || ntuple; }
};

struct LoadedNetworks;

struct TrackTables {
  io::Table candidates;
  /// On request: mini_doublets, segments, triplets, quintuplets, seeds, seeded_quintuplets, seeded_triplets and tracks.
  std::map<std::string, io::Table> stages;
  lst::Summary summary;
};

/// A finder, with the record of what it was made of. Its functions hold only a few events at a time, and name the first
/// bad one. Safe to share between threads.
class LstJob {
 public:
  explicit LstJob(const LstOptions& options);
  /// Cannot record the finder's networks.
  explicit LstJob(lst::TrackFinder finder);

  [[nodiscard]] const lst::TrackFinder& finder() const { return finder_; }
  /// Empty if it was made of a finder.
  [[nodiscard]] const lst::Networks& networks() const { return networks_; }
  /// About their files. The summary of each event has them too.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  /// The threads that its events are shared between.
  [[nodiscard]] int threads() const { return threads_; }
  /// Marks a table as the candidates that this job found in `events`. `tree` is its name in a ROOT file.
  [[nodiscard]] io::Table with_provenance(const io::Table& candidates, const io::Selection& events,
                                          const std::string& tree = "candidates") const;

  [[nodiscard]] TrackTables track(const io::EventInput& events, bool with_stages = false, const Progress& progress = {},
                                  const LstExtras& extras = {}) const;

  /// For each kind of chain or track, the networks' inputs and its truth, with at most `most_per_event` evenly spaced
  /// rows per event.
  [[nodiscard]] std::map<std::string, io::Table> training_tables(const io::EventInput& events,
                                                                 std::size_t most_per_event,
                                                                 const Listener& listener = {}) const;

  /// Gives `estimator`, which must be of this finder, the muons and pions that it finds in events with truth.
  void sample_material(const io::EventInput& events, lst::MaterialEstimator& estimator,
                       const Listener& listener = {}) const;

  /// Tracks events with truth, and finds where particles were lost and fakes were born.
  [[nodiscard]] truth::LstExplanation explain(const io::EventInput& events, const Listener& listener = {}) const;

 private:
  LstJob(const LstOptions& options, LoadedNetworks loaded);

  lst::TrackFinder finder_;
  std::string provenance_;
  int threads_;
  lst::Networks networks_;
  std::vector<std::string> warnings_;
};

/// The same for a finder, and all events.
TrackTables track_events(const lst::TrackFinder& finder, const io::TableSource& events, bool with_stages = false,
                         const Progress& progress = {});
std::map<std::string, io::Table> training_tables(const lst::TrackFinder& finder, const io::TableSource& events,
                                                 std::size_t most_per_event);
truth::LstExplanation explain_events(const lst::TrackFinder& finder, const io::TableSource& events,
                                     const Progress& progress = {});

/// What a tracking command is told besides its files.
struct LstArguments {
  LstOptions options;
  io::Selection events;  ///< Of each input.
  LstExtras extras;
};

lst::Summary track_files(const LstArguments& arguments, const Files& files, const Listener& listener = {});

/// Candidates of events that are not chosen are left out, and so are those of other files. Here and below, LST's ntuple
/// may stand for a table of candidates.
std::vector<truth::LstScore::Figure> score_chosen_events(const io::EventInput& events,
                                                         const io::TableSource& candidates,
                                                         const Listener& listener = {});
std::vector<truth::LstScore::Figure> score_candidates(const io::TableSource& events, const io::TableSource& candidates);

/// The candidates with all their columns, and with particle, fake and duplicate. Or else LST's ntuple of them.
io::Table match_candidates(const io::EventInput& events, const io::TableSource& candidates, bool as_ntuple = false,
                           const Listener& listener = {});
/// The same from file to file. Returns the number of rows.
std::size_t match_files(const LstArguments& arguments, const std::filesystem::path& events,
                        const std::filesystem::path& candidates, const std::filesystem::path& output,
                        const Listener& listener = {});

/// A row for each candidate if the source is LST's ntuple, and else nothing.
std::optional<io::Table> candidates_of_ntuple(const io::TableSource& source);

/// The columns inner and outer, of module ids.
io::Table connection_table(const lst::TrackFinder& finder);

}  // namespace driftline::jobs
