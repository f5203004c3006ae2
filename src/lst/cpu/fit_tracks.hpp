#pragma once

#include "lst/cpu/fit_and_select.hpp"

namespace driftline::lst::cpu {

/// As fit_one(). Those of one shape go together.
void fit_tracks(const Tools& tools, const EventColumns& event, std::span<FollowedTrack> tracks);

}  // namespace driftline::lst::cpu
