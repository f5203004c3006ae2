#pragma once

#include "driftline/lst/event.hpp"
#include "lst/rules/detector_view.hpp"

namespace driftline::lst {

// Both throw an InputError that names the first fault.

/// The sizes, which take no time to check.
void require_sound_sizes(const EventView& event);
/// Every hit and seed. The stages check the same as they go, but only say that there is a fault.
void require_sound_values(const EventView& event, const DetectorView& detector);

}  // namespace driftline::lst
