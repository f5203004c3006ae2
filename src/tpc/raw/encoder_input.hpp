#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "driftline/tpc/raw/encoder.hpp"

// What an encoder accepts. Both throw an InputError that names the first fault.

namespace driftline::tpc::raw {

/// Returns whether the digits are in order of sector and time.
bool check_digits(const DigitView& digits);

/// By orbit, counted from the frame's first.
using TriggerWords = std::map<std::int64_t, TriggerWord>;

TriggerWords trigger_words(std::span<const Trigger> triggers, const Encoding& encoding);

}  // namespace driftline::tpc::raw
