#pragma once

// From a peak's surroundings and the networks' outputs to its clusters.

#include <cstddef>
#include <type_traits>

#include "tpc/neural/class_cut.hpp"
#include "tpc/rules/measurement.hpp"

namespace driftline::tpc {

/// Beside the split and edge flags: no neighbour displaced along this axis has charge.
inline constexpr int thin_in_pad = 16;
inline constexpr int thin_in_time = 32;
inline constexpr int both_split_flags = flag::split_in_pad | flag::split_in_time;

/// What a regressed cluster takes from the cells around its peak. `charge` is as the window has it.
template <class V>
DRIFTLINE_RULE V marks_of(const Neighbourhood<SharedCell<V>, 2, 2>& cells, const Neighbourhood<V, 1, 1>& charge,
                          const V& pad, const V& pads, bool flags_from_sharing, const Thresholds& thresholds) {
  V split_in_pad(0);
  V split_in_time(0);
  // Otherwise the count is of the peaks that touch this one, and peaks never touch.
  if (flags_from_sharing) {
    DRIFTLINE_UNROLL
    for (int cell = 0; cell < 25; ++cell) {
      const int dp = cell % 5 - 2;
      const int dt = cell / 5 - 2;
      const V split =
          is_outer(dp, dt) ? where(cells(dp, dt).near_peaks == 0, cells(dp, dt).split, V(0)) : cells(dp, dt).split;
      if (dp != 0) split_in_pad = split_in_pad + split;
      if (dt != 0) split_in_time = split_in_time + split;
    }
  }
  const V corners = charge(-1, -1) | charge(-1, 1) | charge(1, -1) | charge(1, 1);
  return split_flags_of(split_in_pad, split_in_time, thresholds) |
         where(is_edge(pad, charge, pads, thresholds.edge_rule), V(flag::edge), V(0)) |
         where((corners | charge(-1, 0) | charge(1, 0)) == 0, V(thin_in_pad), V(0)) |
         where((corners | charge(0, -1) | charge(0, 1)) == 0, V(thin_in_time), V(0));
}

/// False for a NaN too.
template <class F>
DRIFTLINE_RULE auto is_finite(const F& value) {
  return magnitude(value) <= FLT_MAX;
}

/// An output of the first layer before the index data. `sum` is over the charges, and `boundary_weight` over the cells
/// that hold the boundary value.
DRIFTLINE_RULE float first_layer_value(std::int64_t sum, int peak_charge, std::int64_t boundary_weight,
                                       float boundary_value, float scale, float bias) {
  const float value =
      static_cast<float>(sum) * (1 / to_float(peak_charge)) + static_cast<float>(boundary_weight) * boundary_value;
  return value * scale + bias;
}

inline constexpr int undecided = -1;

/// The number of clusters in a peak, or `undecided` if a score is not finite. Of equal scores the first wins.
template <class I, class Scores>
DRIFTLINE_RULE I decide(const Scores& scores, int count, const ClassCut& cut) {
  const auto none = scores[0];
  if (count == 1) return where(is_finite(none), where(none > cut.level, I(1), I(0)), I(undecided));
  I best(1);
  auto top = scores[1];
  auto finite = is_finite(none) && is_finite(top);
  for (int index = 2; index < count; ++index) {
    best = where(scores[index] > top, I(2), best);
    top = maximum(top, scores[index]);
    finite = finite && is_finite(scores[index]);
  }
  return where(finite, where(cut.keeps(top, none), best, I(0)), I(undecided));
}

/// A regressor's outputs for one cluster, in their order. A pair regressor interleaves two of these.
template <class F>
struct Regressed {
  F pad;
  F time;
  F sigma_pad;
  F sigma_time;
  F charge_ratio;
};

/// Cluster `member` out of the `members` that `outputs` describe.
template <class F, class Outputs>
DRIFTLINE_RULE Regressed<F> regressed_from(const Outputs& outputs, int member, int members) {
  return {outputs[member], outputs[member + members], outputs[member + 2 * members], outputs[member + 3 * members],
          outputs[member + 4 * members]};
}

template <class F>
DRIFTLINE_RULE auto is_finite(const Regressed<F>& r) {
  return is_finite(r.pad) && is_finite(r.time) && is_finite(r.sigma_pad) && is_finite(r.sigma_time) &&
         is_finite(r.charge_ratio);
}

/// The marks of a peak that the classifier takes for `clusters` and that is measured as `members`.
template <class I>
DRIFTLINE_RULE I marks_for(const I& marks, const I& clusters, int members) {
  const I kept = members == 2 ? marks & ~(thin_in_pad | thin_in_time) : marks;
  return where(clusters == 2, kept | both_split_flags, kept);
}

template <class F>
DRIFTLINE_RULE F within(const F& value, const std::type_identity_t<F>& low, const std::type_identity_t<F>& high) {
  return minimum(maximum(value, low), high);
}

/// Holds finite outputs within the row, the frame and what the packed fields can store, and packs them.
template <class I, class F>
DRIFTLINE_RULE Measurement<I> place(const Regressed<F>& outputs, const I& pad, const I& time, const I& charge,
                                    const I& marks, const RowFacts<I>& row, const Thresholds& thresholds) {
  constexpr float furthest_time = 65536;
  constexpr float widest = 255.0F / sigma_steps;
  constexpr float largest_q_tot = 65535;
  const F sigma_pad = where((marks & thin_in_pad) != 0, F(0), within(outputs.sigma_pad, 0, widest));
  const F sigma_time = where((marks & thin_in_time) != 0, F(0), within(outputs.sigma_time, 0, widest));
  const F q_tot = within(outputs.charge_ratio * (to_float(charge) * (1.0F / charge_steps)), 0, largest_q_tot);
  const Estimate<I, F> found{
      {within(outputs.pad, -to_float(pad), to_float(I(row.pads - 1) - pad)), sigma_pad},
      {within(outputs.time, -minimum(to_float(time), F(furthest_time)), furthest_time), sigma_time},
      charge,
      nearest_step(q_tot, 1),
      marks & both_split_flags,
      (marks & flag::edge) != 0,
      sigma_pad == 0.0F,
      sigma_time == 0.0F};
  return pack(found, pad, time, row, thresholds);
}

}  // namespace driftline::tpc
