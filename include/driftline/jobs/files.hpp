#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "driftline/execution.hpp"

namespace driftline::jobs {

/// What a job reads and writes. No output appears until all inputs have succeeded, and none replaces another file of
/// the job. With several inputs, a first column `file` says which one a row came from.
struct Files {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output;
  std::optional<std::filesystem::path> dump;  ///< A folder for the intermediate results.
  bool dry_run = false;                       ///< Check the options and the outputs, but open no input.
};

/// Either may be empty. Each is called by one thread at a time, but the two may be called at once.
struct Listener {
  Progress progress;
  std::function<void(const std::string&)> on_warning;

  void warn(const std::vector<std::string>& warnings) const {
    for (const std::string& warning : warnings) {
      if (on_warning) on_warning(warning);
    }
  }
};

/// Warnings for what `execution` asks of a back end that it does not choose.
std::vector<std::string> idle_options(const Execution& execution);

}  // namespace driftline::jobs
