#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "driftline/nn/model.hpp"
#include "driftline/tpc/result.hpp"

namespace driftline::tpc {

/// For Summary::learned, from metadata such as driftline.sigma_pad = "0.5 0.7". Throws InputError for other values.
std::map<std::string, std::pair<double, double>> learned_by(const nn::Model& model, int rebin_time);

/// A warning, if the summary's traits lie well outside what the networks learned.
std::optional<std::string> far_from_learned(const Summary& summary);

}  // namespace driftline::tpc
