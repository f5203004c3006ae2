#pragma once

#include "lst/rules/detector_view.hpp"
#include "lst/rules/input.hpp"

namespace driftline::lst {

// Both throw an InputError that names the first fault.

/// The sizes, which are quick to check.
void require_sound_sizes(const EventInput& event);
/// Every hit and seed. The stages check the same as they go, but only say that there is a fault.
void require_sound_values(const EventInput& event, const DetectorView& detector);

}  // namespace driftline::lst
