#pragma once

#include <span>

#include "driftline/tpc/geometry.hpp"
#include "driftline/truth/tpc/crossing.hpp"

namespace driftline::truth {

/// Moves one track's crossings, sorted by row, from their centres of gravity onto a smooth curve through them.
void move_onto_curve(std::span<RowCrossing> track, const tpc::Geometry& geometry);

}  // namespace driftline::truth
