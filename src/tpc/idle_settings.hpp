#pragma once

#include <string>
#include <vector>

#include "core/idle_settings.hpp"
#include "driftline/tpc/networks.hpp"
#include "tpc/neural/setup.hpp"

namespace driftline::tpc {

/// A warning for each reason why settings that someone has changed cannot act.
std::vector<std::string> idle_settings(const Settings& settings, const Networks& given, const NeuralSetup& used);

}  // namespace driftline::tpc
