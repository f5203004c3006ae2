#pragma once

#include "lst/rules/event_columns.hpp"

namespace driftline::lst {

/// Compares the long candidates from the beam line with the seeds. The outer hits measure a radius and a seed states a
/// momentum, so together they imply a field.
void check_seeds_against(const EventColumns& event, DetectorChecks& checks);

}  // namespace driftline::lst
