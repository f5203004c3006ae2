#pragma once

#include <span>
#include <vector>

#include "driftline/lst/event.hpp"
#include "sim/random.hpp"
#include "sim/tracker/inner_tracker.hpp"

namespace driftline::sim::tracker {

/// Stands in for a search: fits each particle's hits on any three or four successive layers, which gives duplicates,
/// and again with a neighbour in place of one hit, which gives fakes where hits are dense.
/// The hits must be ordered by particle, then along its flight.
std::vector<lst::Seed> find_seeds(std::span<const PixelHit> hits, double field, Random& random);

}  // namespace driftline::sim::tracker
