#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "driftline/io/tpc_frames.hpp"
#include "driftline/tpc/cluster_finder.hpp"

// Cluster finding from files or tables to tables, as the command line and Python offer it.

namespace driftline::io {

/// The shipped networks, or ONNX files.
struct TpcNetworkOptions {
  bool shipped = false;
  std::optional<std::filesystem::path> classifier;
  std::optional<std::filesystem::path> regressor;
  std::optional<std::filesystem::path> pair_regressor;
  bool onnx_runtime = false;  ///< Even for networks that the fused path could run.
};

tpc::Networks load_networks(const TpcNetworkOptions& options, const Execution& execution = {});

/// Settings apply in this order, the later winning: preset, the networks' metadata, config, assignments.
struct TpcOptions {
  std::string preset = "default";
  std::optional<std::filesystem::path> config;
  std::vector<std::pair<std::string, std::string>> assignments;
  std::optional<TableSource> geometry;  ///< Without one, a dense array's shape or else ALICE's plane.
  std::optional<TableSource> gains;
  std::optional<TableSource> pedestals;
  Execution execution;
  TpcNetworkOptions networks;
  std::optional<TableSource> channel_map;
};

/// The clusters of one FramePart.
struct FoundClusters {
  explicit FoundClusters(bool packed) {
    if (packed) result = tpc::PackedResult{};
  }

  [[nodiscard]] const tpc::Summary& summary() const;
  [[nodiscard]] Table table() const;
  /// If the request asked for digit states.
  [[nodiscard]] std::map<std::string, Table> stages() const;

  std::variant<tpc::Result, tpc::PackedResult> result;
  bool has_labels = false;
  std::optional<std::int64_t> entry;
  bool ends_frame = true;
  std::string settings;
};

class TpcJob {
 public:
  explicit TpcJob(const TpcOptions& options);

  /// Keeps one finder, and so its scratch memory, for as long as the digits' geometry stays the same.
  const tpc::ClusterFinder& finder_for(const LoadedDigits& digits);

  [[nodiscard]] FrameOptions frame_options(std::string axes, bool labels) const;
  /// Reuses the memory of `found`.
  void cluster(const FramePart& part, tpc::Request request, FoundClusters& found);
  /// Pages are decoded.
  Table digits_of(const FramePart& part);

 private:
  std::vector<Setting> all_settings();

  tpc::raw::Settings page_settings_;
  std::optional<tpc::raw::ChannelMap> map_;
  std::string provenance_;
  tpc::Settings settings_;
  std::optional<tpc::Geometry> geometry_;
  tpc::Calibration calibration_;
  Execution execution_;
  tpc::Networks networks_;
  std::optional<tpc::ClusterFinder> finder_;
};

/// Hands `take` the packed clusters of each entry of a tpc-native-clusters.root. False for any other file.
bool read_native_clusters(const std::filesystem::path& path, const std::function<void(const Table&)>& take);

}  // namespace driftline::io
