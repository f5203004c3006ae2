#pragma once

#include "tpc/rules/neighbourhood.hpp"
#include "tpc/rules/thresholds.hpp"

namespace driftline::tpc {

/// A peak claims a cell of its outer ring only across a lit cell. Cells on noisy pads are never lit.
/// (O2 also counts every candidate as lit, but no candidate touches a peak, so that never matters.)
template <class V>
DRIFTLINE_RULE auto is_lit(const V& charge, const Thresholds& thresholds) {
  return charge > thresholds.inner;
}

template <class V>
struct SharedCell {
  V charge;      ///< One peak's share.
  V near_peaks;  ///< Peaks on this cell or touching it.
  V split;       ///< 1 for a digit that several peaks share, else 0.
};

/// Peaks that touch a cell divide it equally; only if there are none do those two cells away.
template <class V>
DRIFTLINE_RULE V sharers_of(const V& near_peaks, const V& far_peaks) {
  return where(near_peaks > 0, near_peaks, far_peaks);
}

/// A digit counts as split even if it has no charge.
template <class V, class Mask>
DRIFTLINE_RULE SharedCell<V> share(const V& charge, const Mask& is_digit, const V& near_peaks, const V& sharers) {
  return {divide_among(charge, sharers), near_peaks, where(is_digit && sharers > 1, V(1), V(0))};
}

/// Whether the cluster at the centre extends to an outer cell.
template <class V>
DRIFTLINE_RULE auto reaches(const Neighbourhood<SharedCell<V>, 2, 2>& cells, int dp, int dt,
                            const Thresholds& thresholds) {
  return cells(sign(dp), sign(dt)).charge > thresholds.inner;
}

/// What a peak's cluster is made of. Cells that are not members have charge 0.
template <class V>
struct Members {
  Neighbourhood<V, 2, 2> charge;
  V split_in_pad;  ///< The number of split members on other pads than the peak's.
  V split_in_time;
};

template <class V>
DRIFTLINE_RULE Members<V> members_of(const Neighbourhood<SharedCell<V>, 2, 2>& cells, const Thresholds& thresholds) {
  Members<V> members;
  members.split_in_pad = members.split_in_time = V(0);
  DRIFTLINE_UNROLL
  for (int dt = -2; dt <= 2; ++dt) {
    DRIFTLINE_UNROLL
    for (int dp = -2; dp <= 2; ++dp) {
      V charge = cells(dp, dt).charge;
      V split = cells(dp, dt).split;
      if (is_outer(dp, dt)) {
        const auto is_member = reaches(cells, dp, dt, thresholds) && cells(dp, dt).near_peaks == 0;
        charge = where(is_member, charge, V(0));
        split = where(is_member, split, V(0));
      }
      members.charge(dp, dt) = charge;
      if (dp != 0) members.split_in_pad = members.split_in_pad + split;
      if (dt != 0) members.split_in_time = members.split_in_time + split;
    }
  }
  return members;
}

}  // namespace driftline::tpc
