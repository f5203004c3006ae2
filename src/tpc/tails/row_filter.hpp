#pragma once

#include <span>
#include <vector>

#include "tpc/fragments.hpp"
#include "tpc/rules/tails.hpp"

namespace driftline::tpc {

/// A digit that zero suppression has left, with its corrected charge.
struct RowSample {
  int pad;
  int time;
  int charge;
  std::size_t place;  ///< The caller's.
  bool in_tail = false;
};

/// The tails in one fragment of a row, whose samples it sorts and marks. Only pads near a trigger are followed.
std::vector<Tail> mark_tails(std::span<RowSample> samples, const TimeRange& fragment, int pads,
                             const Settings& settings);

}  // namespace driftline::tpc
