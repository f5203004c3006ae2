#pragma once

#include "silicon/setup.hpp"

namespace driftline::silicon {

// Both throw InputError, naming the column or the hit.
void require_sound_sizes(const EventView& event);
void require_sound_values(const EventView& event, const Setup& setup);

}  // namespace driftline::silicon
