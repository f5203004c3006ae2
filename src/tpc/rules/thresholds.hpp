#pragma once

#include "driftline/tpc/settings.hpp"

namespace driftline::tpc {

/// The settings that the rules read. Charges are in sixteenths, but for `q_tot`.
struct Thresholds {
  int peak;
  int valley_depth;
  int valley_relative_depth;
  int inner;
  int q_tot;
  int peak_single_time;
  int peak_single_pad;
  int split_cells;
  float time_shift;
  EdgeRule edge_rule;
};

}  // namespace driftline::tpc
