#pragma once

#include "driftline/tpc/cluster.hpp"
#include "tpc/rules/charge.hpp"
#include "tpc/rules/moments.hpp"
#include "tpc/rules/sharing.hpp"

namespace driftline::tpc {

/// O2 counts time from the start of the frame in a 32-bit float. From this bin on that would be wrong by more than
/// one packed step, so output that need not copy O2 counts from the peak instead.
inline constexpr int float_time_limit = 1 << 19;

/// What a peak's row and its call add to it.
template <class I>
struct RowFacts {
  I pads;
  int exact_times_from;
};

template <class I>
struct Measurement {
  decltype(I(0) < I(0)) accepted;
  I time_bin;
  I time_step;  ///< 0 to 64 packed steps after `time_bin`.
  I pad_packed;
  I sigma_time_packed;
  I sigma_pad_packed;
  I q_max;
  I q_tot;
  I flags;
};

/// floor(steps * value + 1/2) for a value of 0 or more. A float addition of the half would round.
template <class F>
DRIFTLINE_RULE auto nearest_step(const F& value, int steps) {
  return (truncate_to_int(value * static_cast<float>(2 * steps)) + 1) >> 1;
}

template <class I, int Reach>
DRIFTLINE_RULE auto is_edge(const I& pad, const Neighbourhood<I, Reach, Reach>& charge, const I& pads, EdgeRule rule) {
  if (rule == EdgeRule::one_pad) return pad == 0 || pad == pads - 1;
  const auto low = pad < 2;
  const auto within_two = low || pad >= pads - 2;
  if (rule == EdgeRule::o2_2024) return within_two;
  const auto outermost = pad == where(low, I(0), I(pads - 1));
  return within_two && (outermost || where(low, charge(-1, 0), charge(1, 0)) >= charge_steps);
}

/// A cluster before the edge rule, the cuts and packing. The means count from its peak.
template <class I, class F>
struct Estimate {
  Spread<F> across;
  Spread<F> along;
  I peak;
  I q_tot;
  I split_flags;
  decltype(I(0) < I(0)) edge;
  decltype(I(0) < I(0)) single_pad;
  decltype(I(0) < I(0)) single_time;
};

template <class I>
DRIFTLINE_RULE I split_flags_of(const I& split_in_pad, const I& split_in_time, const Thresholds& thresholds) {
  return where(split_in_pad >= thresholds.split_cells, I(flag::split_in_pad), I(0)) |
         where(split_in_time >= thresholds.split_cells, I(flag::split_in_time), I(0));
}

/// Edge rule, cuts and packing, for the peak at `pad` and `time`.
template <class I, class F>
DRIFTLINE_RULE Measurement<I> pack(const Estimate<I, F>& found, const I& pad, const I& time, const RowFacts<I>& row,
                                   const Thresholds& thresholds) {
  // Charge lost over the edge pulls the centre inwards, so it may not lie further in than the peak.
  const F peak_pad = to_float(pad);
  F centre_pad = found.across.mean + peak_pad;
  if (thresholds.edge_rule != EdgeRule::one_pad) {
    centre_pad =
        where(found.edge, where(pad < 2, minimum(centre_pad, peak_pad), maximum(centre_pad, peak_pad)), centre_pad);
  }

  const I origin = where(time < row.exact_times_from, I(0), time);
  const F centre_time = found.along.mean + to_float(time - origin);
  const F shifted_time = centre_time - thresholds.time_shift;
  const F whole_bins = round_down(shifted_time);

  Measurement<I> cluster;
  cluster.time_bin = origin + truncate_to_int(whole_bins);
  cluster.time_step = nearest_step(shifted_time - whole_bins, position_steps);
  cluster.pad_packed = nearest_step(centre_pad, position_steps);
  cluster.sigma_time_packed = nearest_step(found.along.sigma, sigma_steps);
  cluster.sigma_pad_packed = nearest_step(found.across.sigma, sigma_steps);
  cluster.q_max = found.peak >> 4;
  cluster.q_tot = found.q_tot;
  cluster.flags = found.split_flags | where(found.edge, I(flag::edge), I(0)) |
                  where(found.single_pad || found.single_time, I(flag::single), I(0));
  cluster.accepted = !(cluster.q_tot <= thresholds.q_tot || (origin == 0 && centre_time < thresholds.time_shift) ||
                       (found.single_time && found.peak <= thresholds.peak_single_time) ||
                       (found.single_pad && found.peak <= thresholds.peak_single_pad));
  return cluster;
}

/// By the centre of gravity.
template <class I, class Mask>
DRIFTLINE_RULE auto estimate_of(const Moments<I>& moments, const I& peak, const I& split_flags, const Mask& edge) {
  return Estimate<I, decltype(to_float(peak))>{spread_of(moments.pad, moments.total),
                                               spread_of(moments.time, moments.total),
                                               peak,
                                               (moments.total + charge_steps / 2) >> 4,
                                               split_flags,
                                               edge,
                                               moments.pad.second == 0,
                                               moments.time.second == 0};
}

template <class I>
DRIFTLINE_RULE Measurement<I> measure(const Members<I>& members, const I& pad, const I& time, const RowFacts<I>& row,
                                      const Thresholds& thresholds) {
  const auto found = estimate_of(moments_of(members.charge), members.charge(0, 0),
                                 split_flags_of(members.split_in_pad, members.split_in_time, thresholds),
                                 is_edge(pad, members.charge, row.pads, thresholds.edge_rule));
  return pack(found, pad, time, row, thresholds);
}

}  // namespace driftline::tpc
