#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "driftline/jobs/lst/job.hpp"
#include "driftline/jobs/tpc/job.hpp"
#include "driftline/sim/tpc/simulation.hpp"
#include "driftline/sim/tracker/simulation.hpp"
#include "driftline/tpc/raw/encoder.hpp"

namespace driftline::cli {

using Path = std::filesystem::path;

struct TpcFinderArguments {
  jobs::TpcOptions options;
  std::string axes;
  bool packed = false;
  bool no_labels = false;
};

struct TpcCluster {
  TpcFinderArguments finder;
  std::vector<Path> inputs;
  Path output;
  std::optional<Path> dump;
  bool branch_per_sector = false;
};

struct TpcDecode {
  jobs::TpcOptions options;
  std::vector<Path> inputs;
  Path output;
  bool no_labels = false;
};

struct BenchArguments {
  Path input;
  int passes = 5;
  double seconds = 1;
  bool json = false;
};

struct TpcBench {
  TpcFinderArguments finder;
  BenchArguments bench;
};

struct TpcGeometry {
  Path source = "alice";
  std::optional<Path> output;
};

struct TpcSimulate {
  sim::TpcSettings settings;
  Path geometry = "alice";
  Path output;
  std::optional<Path> truth;
  tpc::raw::Encoding encoding;
  std::optional<io::TableSource> channel_map;
};

/// The picture of a score, which the Python package draws.
struct PlotArguments {
  std::optional<Path> file;
  std::vector<std::string> options;  ///< As --NAME=VALUE.
};

struct TpcScore {
  Path truth;
  std::vector<Path> clusters;
  bool json = false;
  PlotArguments plots;
};

struct LstTrack {
  jobs::LstOptions options;
  std::vector<Path> inputs;
  Path output;
  std::optional<Path> dump;
};

struct LstBench {
  jobs::LstOptions options;
  BenchArguments bench{.passes = 3};
};

struct LstGeometry {
  jobs::LstOptions options;
  std::optional<Path> output;
  std::optional<Path> connections;
};

struct LstSimulate {
  sim::LstSettings settings;
  Path geometry = "builtin";
  Path output;
};

struct LstScore {
  Path events;
  std::vector<Path> candidates;
  bool json = false;
  bool explain = false;
  jobs::LstOptions options;
  PlotArguments plots;
};

/// The options that every command takes.
struct Common {
  Execution execution;
  bool quiet = false;
};

void run(const TpcCluster& command, const Common& common);
void run(const TpcDecode& command, const Common& common);
void run(const TpcBench& command, const Common& common);
void run(const TpcGeometry& command, const Common& common);
void run(const TpcSimulate& command, const Common& common);
void run(const TpcScore& command, const Common& common);
void run(const LstTrack& command, const Common& common);
void run(const LstBench& command, const Common& common);
void run(const LstGeometry& command, const Common& common);
void run(const LstSimulate& command, const Common& common);
void run(const LstScore& command, const Common& common);
/// Becomes `python3 -m COMMAND... ARGUMENTS...`, for the jobs that need PyTorch, Matplotlib or Dask.
[[noreturn]] void hand_over_to_python(std::vector<std::string> command, const std::vector<std::string>& arguments);
/// Hands over to Python if a picture is asked for.
void plot_scores(const std::string& engine, const Path& truth, const std::vector<Path>& results,
                 const PlotArguments& plots);
void print_info();
/// A Markdown table of names, defaults, ranges and meanings.
void print_settings(const std::vector<Setting>& settings);

/// Parses the arguments and runs the command that they name. Returns the exit code.
int dispatch(int count, char** arguments);

}  // namespace driftline::cli
