#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/tpc/networks.hpp"
#include "tpc/neural/setup.hpp"

namespace driftline::tpc {

/// "setting A is idle: `reason`", or the same of several.
std::string idle_warning(std::span<const std::string> names, std::string_view reason);

/// A warning for each reason why settings that someone has changed cannot act.
std::vector<std::string> idle_settings(const Settings& settings, const Networks& given, const NeuralSetup& used);

}  // namespace driftline::tpc
