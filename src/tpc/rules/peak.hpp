#pragma once

#include "tpc/rules/neighbourhood.hpp"
#include "tpc/rules/thresholds.hpp"

// A candidate is a local maximum. Of two equal neighbours the one on the higher pad wins, and on one pad the later.

namespace driftline::tpc {

/// The half of the test that needs only the cell's own time bin.
template <class V>
DRIFTLINE_RULE auto tops_own_time_bin(const V& lower_pad, const V& charge, const V& higher_pad,
                                      const Thresholds& thresholds) {
  return charge > thresholds.peak && lower_pad <= charge && higher_pad < charge;
}

template <class V>
DRIFTLINE_RULE auto tops_adjacent_time_bins(const Neighbourhood<V, 1, 1>& charge) {
  const V may_tie = maximum(maximum(charge(-1, -1), charge(-1, 1)), charge(0, -1));
  const V must_be_lower = maximum(maximum(charge(1, -1), charge(1, 1)), charge(0, 1));
  return may_tie <= charge(0, 0) && must_be_lower < charge(0, 0);
}

/// A candidate is noise if a larger one lies close by with no valley between them.
/// `candidate_charge` is 0 in cells that are not candidates.
template <class V>
DRIFTLINE_RULE auto is_noise(const Neighbourhood<V, 2, 3>& charge, const Neighbourhood<V, 2, 3>& candidate_charge,
                             const Thresholds& thresholds) {
  const V own = charge(0, 0);
  const V depth = maximum(V(thresholds.valley_depth), times_255ths(own, thresholds.valley_relative_depth));
  const V valley_level = own - depth;
  V rival(0);
  DRIFTLINE_UNROLL
  for (int dt = -3; dt <= 3; ++dt) {
    DRIFTLINE_UNROLL
    for (int dp = -2; dp <= 2; ++dp) {
      if (!is_outer(dp, dt)) continue;  // Candidates never touch.
      V between = charge(sign(dp), sign(dt));
      if (dt == -3 || dt == 3) between = minimum(between, charge(sign(dp), 2 * sign(dt)));
      rival = where(between < valley_level, rival, maximum(rival, candidate_charge(dp, dt)));
    }
  }
  return rival > own;
}

}  // namespace driftline::tpc
