#pragma once

#include <algorithm>
#include <set>
#include <string>

#include "driftline/jobs/files.hpp"

namespace driftline::jobs {

/// Judges each input by its own summary, since in the sum of all one that does not fit its detector would drown.
template <class Summary>
class InputWarnings {
 public:
  InputWarnings(const Files& files, const Listener& listener) : files_(files), listener_(listener) {}

  /// The inputs come in order.
  void add(std::size_t input, const Summary& part) {
    if (input != input_) finish();
    input_ = input;
    summary_ += part;
  }

  /// Gives those warnings of the latest input that no earlier one gave.
  void finish() {
    for (const std::string& warning : summary_.warnings()) {
      if (!given_.insert(warning).second) continue;
      const bool names_input = files_.inputs.size() > 1 && std::ranges::count(summary_.setup_warnings, warning) == 0;
      listener_.warn({names_input ? files_.inputs[input_].string() + ": " + warning : warning});
    }
    summary_ = {};
  }

 private:
  const Files& files_;
  const Listener& listener_;
  std::size_t input_ = 0;
  Summary summary_;
  std::set<std::string> given_;
};

}  // namespace driftline::jobs
