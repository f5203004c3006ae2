#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "console.hpp"
#include "driftline/jobs/lst/job.hpp"
#include "driftline/jobs/silicon/job.hpp"
#include "driftline/jobs/tpc/job.hpp"
#include "driftline/sim/tpc/simulation.hpp"
#include "driftline/sim/tracker/simulation.hpp"
#include "driftline/tpc/raw/encoder.hpp"

namespace driftline::cli {

using Path = std::filesystem::path;

struct TpcCluster {
  jobs::TpcArguments arguments;
  jobs::Files files;
};

struct TpcDecode {
  jobs::TpcArguments arguments;
  jobs::Files files;
};

struct BenchArguments {
  Path input;
  int passes = 5;
  double seconds = 1;
  bool json = false;
};

struct TpcBench {
  jobs::TpcArguments arguments;
  BenchArguments bench;
};

struct TpcGeometry {
  jobs::TpcArguments arguments;
  std::optional<Path> output;
};

struct TpcSimulate {
  jobs::TpcArguments arguments;
  sim::TpcSettings settings;
  Path output;
  std::optional<Path> truth;
  tpc::raw::Encoding encoding;
  std::vector<std::string> page_flags;  ///< Those given that act only on raw pages.
};

/// The picture of a score, which the Python package draws.
struct PlotArguments {
  std::optional<Path> file;
  std::vector<std::string> options;  ///< As --NAME=VALUE.
};

struct TpcScore {
  jobs::TpcArguments arguments;
  Path truth;
  std::vector<Path> clusters;
  bool json = false;
  PlotArguments plots;
};

struct LstTrack {
  jobs::LstArguments arguments;
  jobs::Files files;
};

struct LstBench {
  jobs::LstArguments arguments;
  BenchArguments bench{.passes = 3};
};

struct LstGeometry {
  jobs::LstArguments arguments;
  std::optional<Path> output;
  std::optional<Path> connections;
};

struct LstSimulate {
  jobs::LstArguments arguments;
  sim::LstSettings settings;
  std::string workload = "muons";
  Path output;
};

struct LstScore {
  jobs::LstArguments arguments;
  Path events;
  std::vector<Path> candidates;
  bool json = false;
  bool explain = false;
  std::vector<std::string> explain_flags;  ///< Those given that act only with --explain.
  PlotArguments plots;
};

struct LstMatch {
  jobs::LstArguments arguments;
  Path events;
  Path candidates;
  Path output;
};

struct SiliconTrack {
  jobs::SiliconArguments arguments;
  jobs::Files files;
  std::optional<Path> submission;
};

struct SiliconBench {
  jobs::SiliconArguments arguments;
  BenchArguments bench{.passes = 3};
};

struct SiliconSimulate {
  jobs::SiliconArguments arguments;
  sim::SiliconSettings settings;
  Path output;
};

struct SiliconScore {
  jobs::SiliconArguments arguments;
  Path hits;
  std::optional<Path> particles;
  std::vector<Path> tracks;
  truth::SiliconCuts cuts;
  bool json = false;
};

void run(const TpcCluster& command, Console& console);
void run(const TpcDecode& command, Console& console);
void run(const TpcBench& command, Console& console);
void run(const TpcGeometry& command, Console& console);
void run(const TpcSimulate& command, Console& console);
void run(const TpcScore& command, Console& console);
void run(const LstTrack& command, Console& console);
void run(const LstBench& command, Console& console);
void run(const LstGeometry& command, Console& console);
void run(const LstSimulate& command, Console& console);
void run(const LstScore& command, Console& console);
void run(const LstMatch& command, Console& console);
void run(const SiliconTrack& command, Console& console);
void run(const SiliconBench& command, Console& console);
void run(const SiliconSimulate& command, Console& console);
void run(const SiliconScore& command, Console& console);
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
