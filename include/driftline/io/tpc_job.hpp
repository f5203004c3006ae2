#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "driftline/io/tpc_input.hpp"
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

tpc::Networks load_networks(const TpcNetworkOptions& options);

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
};

struct ClusterTables {
  Table clusters;
  std::map<std::string, Table> stages;  ///< If the request asks for digit states.
  tpc::Summary summary;
};

class TpcJob {
 public:
  explicit TpcJob(const TpcOptions& options);

  /// Keeps one finder, and so its scratch memory, for as long as the digits' geometry stays the same.
  const tpc::ClusterFinder& finder_for(const LoadedDigits& digits);

  ClusterTables cluster(const LoadedDigits& digits, bool packed, const tpc::Request& request = {});

 private:
  tpc::Settings settings_;
  std::optional<tpc::Geometry> geometry_;
  tpc::Calibration calibration_;
  Execution execution_;
  tpc::Networks networks_;
  std::optional<tpc::ClusterFinder> finder_;
};

}  // namespace driftline::io
