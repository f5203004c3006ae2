#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "driftline/lst/networks.hpp"

namespace driftline::jobs {

struct LoadedNetworks {
  lst::Networks networks;
  std::vector<std::string> warnings;
};

/// `folder` may also be "shipped" or "none". One that has all of lst::Networks::files is taken as it is, since training
/// leaves out what it could not learn. Any other is completed by the shipped networks.
LoadedNetworks load_tracking_networks(const std::filesystem::path& folder);

}  // namespace driftline::jobs
