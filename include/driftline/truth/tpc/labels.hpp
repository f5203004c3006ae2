#pragma once

#include <vector>

#include "driftline/tpc/digits.hpp"
#include "driftline/tpc/geometry.hpp"
#include "driftline/truth/tpc/crossing.hpp"

namespace driftline::truth {

/// Estimates the truth from the Monte Carlo labels of digits, which list the largest share first.
///
/// The neighbouring digits of one label in a row are a crossing. Its position lies on a curve through its track's
/// centres of gravity in the rows around it. A label that crosses its rows repeatedly is a looper's. Tracks are
/// numbered from 0 within each sector. Digits without charge and O2's labels for noise and for nothing are passed over.
/// Throws InputError for digits that have no labels or lie outside the pad plane.
std::vector<RowCrossing> crossings_from_labels(const tpc::DigitView& digits, const tpc::Geometry& geometry);

}  // namespace driftline::truth
