#pragma once

#include <span>
#include <vector>

#include "driftline/truth/tpc/crossing.hpp"

namespace driftline::truth {

/// One label of one digit.
struct Deposit {
  std::int32_t track;
  std::int32_t time;
  std::uint16_t pad;
  float digit_charge;
};

/// The crossings of one row, at their centres of gravity. The deposits of a digit follow each other, the largest first.
/// Sector, row and looper are left to the caller.
std::vector<RowCrossing> crossings_of(std::span<const Deposit> deposits);

}  // namespace driftline::truth
