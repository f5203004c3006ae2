#pragma once

#include <array>
#include <span>

#include "driftline/truth/silicon/score.hpp"

namespace driftline::truth {

double transverse_momentum(const SiliconParticle& particle);

/// Of the first generation, born within 1 mm of the beam line, and within the cut on eta.
bool is_eligible(const SiliconParticle& particle, const SiliconCuts& cuts);

/// The pT of the circle through the beam line and two of the hits, so that trackers without a fit are judged alike.
/// NaN if the hits do not give one.
double circle_pt(const silicon::EventView& event, std::span<const std::uint32_t> hits, const SiliconCuts& cuts);

/// Fitted less true over the error, for a particle that was born within the first material.
std::array<double, 5> pulls_of(const FittedPerigee& fit, const SiliconParticle& particle, const SiliconCuts& cuts);

}  // namespace driftline::truth
