#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "driftline/io/config.hpp"
#include "driftline/io/tpc/frames.hpp"
#include "driftline/jobs/files.hpp"
#include "driftline/tpc/cluster_finder.hpp"
#include "driftline/tpc/local_position.hpp"
#include "driftline/truth/tpc/score.hpp"

// Cluster finding from files or tables to tables, as the command line and Python offer it.

namespace driftline::jobs {

/// A folder, or else single ONNX files.
struct TpcNetworkOptions {
  /// One with any of classifier.onnx, regressor.onnx and pair_regressor.onnx, "shipped" or "none".
  std::filesystem::path folder = "none";
  std::optional<std::filesystem::path> classifier;
  std::optional<std::filesystem::path> regressor;
  std::optional<std::filesystem::path> pair_regressor;
  bool onnx_runtime = false;  ///< Even for networks that the fused path could run.
};

tpc::Networks load_networks(const TpcNetworkOptions& options, const Execution& execution = {});

/// Settings apply in this order, the later winning: preset, the networks' metadata, config, key_values, assignments.
struct TpcOptions {
  std::string preset = "default";
  std::optional<std::filesystem::path> config;  ///< TOML, or O2's .ini.
  io::Assignments assignments;
  std::optional<io::TableSource> geometry;  ///< Without one, a dense array's shape or else ALICE's plane.
  std::optional<io::TableSource> gains;
  std::optional<io::TableSource> pedestals;
  Execution execution;
  TpcNetworkOptions networks;
  std::optional<io::TableSource> channel_map;
  std::optional<io::TableSource> gain_map;  ///< Instead of `gains`, in O2's convention.
  std::string key_values;                   ///< As O2's --configKeyValues.
};

struct TranslatedTpcOptions {
  TpcOptions options;              ///< With neither an .ini file nor key_values.
  std::vector<std::string> notes;  ///< On the keys that have no effect.
};

/// Turns O2's keys into assignments, and into the networks and the gain map that the options do not name already.
TranslatedTpcOptions translate_o2_keys(TpcOptions options);

/// The columns that settings add to a table of float clusters.
struct ExtraClusterColumns {
  bool tails = false;
  bool scores = false;
  std::shared_ptr<const tpc::LocalFrame> positions;
};

/// The clusters of one FramePart.
struct FoundClusters {
  explicit FoundClusters(bool packed) {
    if (packed) result = tpc::PackedResult{};
  }

  [[nodiscard]] const tpc::Summary& summary() const;
  [[nodiscard]] io::Table table() const;
  /// If the request asked for digit states.
  [[nodiscard]] std::map<std::string, io::Table> stages() const;

  std::variant<tpc::Result, tpc::PackedResult> result;
  bool has_labels = false;
  std::optional<std::int64_t> entry;
  bool ends_frame = true;
  std::string settings;
  bool has_pads_of_alice = true;
  ExtraClusterColumns extra_columns;
};

/// The finder's settings and those of reading raw pages, which users give as one list.
struct TpcJobSettings {
  tpc::Settings finder;
  tpc::raw::Settings pages;
  tpc::PositionSettings positions;
};

std::vector<Setting> describe(TpcJobSettings& settings);

class ClusterBacklog;

/// A finder whose pad plane may come with the digits. Safe to share between threads.
class TpcJob {
 public:
  /// Throws InputError for any fault that shows without digits.
  explicit TpcJob(const TpcOptions& options);
  explicit TpcJob(const TranslatedTpcOptions& translated);

  /// Keeps one finder, and so its scratch memory, for as long as the digits' geometry stays the same.
  tpc::ClusterFinder finder_for(
      const io::LoadedDigits& digits) const;  // NOLINT(modernize-use-nodiscard): it also checks.

  [[nodiscard]] const TpcJobSettings& settings() const { return settings_; }
  [[nodiscard]] const Execution& execution() const { return execution_; }
  /// On options that have no effect. They are also among the warnings of every summary.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  [[nodiscard]] io::FrameOptions frame_options(std::string axes, bool labels) const;
  /// Reuses the memory of `found`. Given `earlier`, a part with a feed may leave most of its clusters there.
  void cluster(io::FramePart part, tpc::Request request, FoundClusters& found, ClusterBacklog* earlier = nullptr) const;
  /// Pages are decoded.
  [[nodiscard]] io::Table digits_of(const io::FramePart& part) const;

 private:
  TpcJobSettings settings_;
  std::string provenance_;
  std::vector<std::string> notes_;
  Execution execution_;
  tpc::Networks networks_;
  std::optional<tpc::Geometry> geometry_;
  tpc::Calibration calibration_;
  std::optional<tpc::raw::ChannelMap> map_;
  mutable std::mutex mutex_;
  mutable std::optional<tpc::ClusterFinder> finder_;
};

struct ClusterTables {
  io::Table clusters;
  /// If the request asks for digit states: peaks, peaks_kept, noisy_pads and digit_states.
  std::map<std::string, io::Table> stages;
  tpc::Summary summary;
  std::vector<std::string> warnings;  ///< Of reading.
};

/// Holds only a few parts of a file's digits at a time.
ClusterTables cluster_digits(const TpcJob& job, const io::DigitSource& digits, const io::FrameOptions& reading,
                             bool packed, const tpc::Request& request = {});

/// The digits in raw pages, or in any other input.
io::Table decode_digits(const TpcJob& job, const io::DigitSource& digits, const io::FrameOptions& reading,
                        const Listener& listener = {});

/// What a TPC command is told besides its files.
struct TpcArguments {
  TpcOptions options;
  std::string axes;
  bool labels = true;
  bool packed = false;
  bool branch_per_sector = false;
  io::Selection entries;  ///< These two choose within each input.
  io::Selection sectors;

  [[nodiscard]] io::FrameOptions reading(const TpcJob& job) const;
};

tpc::Summary cluster_files(const TpcArguments& arguments, const Files& files, const Listener& listener = {});
/// Writes the digits, or the clusters, in pages or O2's files as a table. Returns its rows.
std::int64_t decode_files(const TpcArguments& arguments, const Files& files, const Listener& listener = {});

/// Of one frame, in the chosen sectors.
truth::TpcScore score_chosen_sectors(const io::TableSource& truth, const io::TableSource& clusters,
                                     const io::Selection& sectors, const Listener& listener = {});

}  // namespace driftline::jobs
