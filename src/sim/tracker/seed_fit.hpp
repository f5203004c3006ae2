#pragma once

#include <optional>
#include <span>

#include "driftline/lst/event.hpp"
#include "sim/tracker/inner_tracker.hpp"

namespace driftline::sim::tracker {

/// The helix through the first and the last two of three or four hits, with the errors that resolution and scattering
/// give it. Nothing if the hits fit no helix of at least `least_pt`. The iteration is left to the caller.
std::optional<lst::Seed> fit_seed(std::span<const PixelHit> hits, std::span<const std::int32_t> chosen, double field,
                                  double least_pt);

}  // namespace driftline::sim::tracker
