#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "driftline/io/tpc_job.hpp"
#include "driftline/sim/tpc_simulation.hpp"

namespace driftline::cli {

using Path = std::filesystem::path;

struct TpcFinderArguments {
  io::TpcOptions options;
  std::string axes;
  bool packed = false;
  bool no_labels = false;

  [[nodiscard]] io::LoadedDigits load(const Path& input) const;
};

struct TpcCluster {
  TpcFinderArguments finder;
  std::vector<Path> inputs;
  Path output;
  std::optional<Path> dump;
};

struct TpcBench {
  TpcFinderArguments finder;
  Path input;
  int passes = 5;
  double seconds = 1;
  bool json = false;
};

struct TpcSimulate {
  sim::TpcSettings settings;
  Path geometry = "alice";
  Path output;
  std::optional<Path> truth;
};

struct TpcScore {
  Path truth;
  Path clusters;
  bool json = false;
};

/// The options that every command takes.
struct Common {
  Execution execution;
  bool quiet = false;
};

void run(const TpcCluster& command, const Common& common);
void run(const TpcBench& command, const Common& common);
void run(const TpcSimulate& command, const Common& common);
void run(const TpcScore& command, const Common& common);
void print_info();
/// A Markdown table of names, defaults, ranges and meanings.
void print_settings(const std::vector<Setting>& settings);

/// Parses the arguments and runs the command that they name. Returns the exit code.
int dispatch(int count, char** arguments);

}  // namespace driftline::cli
