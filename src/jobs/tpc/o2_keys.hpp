#pragma once

#include <optional>

#include "driftline/io/config.hpp"
#include "io/file/key_values.hpp"

namespace driftline::jobs {

/// What O2's keys say to a cluster finder. A later key wins.
struct O2Keys {
  /// Throws InputError for a bad value of ours, or a key that seems meant for us and is unknown.
  void add(const io::KeyValue& pair);

  io::Assignments assignments;
  bool applies_networks = false;
  bool loads_from_ccdb = false;
  std::optional<std::string> classification_path;
  std::optional<std::string> regression_path;  ///< One, or two with a colon between them.
  std::string gain_file;
  std::vector<std::string> passed_over;
};

}  // namespace driftline::jobs
