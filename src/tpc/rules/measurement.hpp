#pragma once

#include "driftline/tpc/cluster.hpp"
#include "tpc/rules/charge.hpp"
#include "tpc/rules/moments.hpp"
#include "tpc/rules/sharing.hpp"

namespace driftline::tpc {

/// O2 counts time from the start of the frame in a 32-bit float. From this bin on that would be wrong by more than
/// one packed step, so output that need not copy O2 counts from the peak instead.
inline constexpr int float_time_limit = 1 << 19;

/// What is the same for all the peaks of a row.
struct RowFacts {
  int pads;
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

template <class I>
DRIFTLINE_RULE auto is_edge(const I& pad, const Window<I, 2, 2>& charge, int pads, EdgeRule rule) {
  if (rule == EdgeRule::one_pad) return pad == 0 || pad == pads - 1;
  const auto low = pad < 2;
  const auto within_two = low || pad >= pads - 2;
  if (rule == EdgeRule::o2_2024) return within_two;
  const auto outermost = pad == where(low, I(0), I(pads - 1));
  return within_two && (outermost || where(low, charge(-1, 0), charge(1, 0)) >= charge_steps);
}

/// Centre of gravity, edge rule, cuts and packing, for the peak at `pad` and `time`.
template <class I>
DRIFTLINE_RULE Measurement<I> measure(const Members<I>& members, const I& pad, const I& time, const RowFacts& row,
                                      const Thresholds& thresholds) {
  const Moments<I> moments = moments_of(members.charge);
  const auto across = spread_of(moments.pad, moments.total);
  const auto along = spread_of(moments.time, moments.total);
  const I peak = members.charge(0, 0);

  // Charge lost over the edge pulls the centre inwards, so it may not lie further in than the peak.
  const auto edge = is_edge(pad, members.charge, row.pads, thresholds.edge_rule);
  const auto peak_pad = to_float(pad);
  auto centre_pad = across.mean + peak_pad;
  if (thresholds.edge_rule != EdgeRule::one_pad) {
    centre_pad = where(edge, where(pad < 2, minimum(centre_pad, peak_pad), maximum(centre_pad, peak_pad)), centre_pad);
  }

  const I origin = where(time < row.exact_times_from, I(0), time);
  const auto centre_time = along.mean + to_float(time - origin);
  const auto shifted_time = centre_time - thresholds.time_shift;
  const auto whole_bins = round_down(shifted_time);

  const auto single_pad = moments.pad.second == 0;
  const auto single_time = moments.time.second == 0;
  Measurement<I> cluster;
  cluster.time_bin = origin + truncate_to_int(whole_bins);
  cluster.time_step = nearest_step(shifted_time - whole_bins, position_steps);
  cluster.pad_packed = nearest_step(centre_pad, position_steps);
  cluster.sigma_time_packed = nearest_step(along.sigma, sigma_steps);
  cluster.sigma_pad_packed = nearest_step(across.sigma, sigma_steps);
  cluster.q_max = peak >> 4;
  cluster.q_tot = (moments.total + charge_steps / 2) >> 4;
  cluster.flags = where(members.split_in_pad >= thresholds.split_cells, I(flag::split_in_pad), I(0)) |
                  where(members.split_in_time >= thresholds.split_cells, I(flag::split_in_time), I(0)) |
                  where(edge, I(flag::edge), I(0)) | where(single_pad || single_time, I(flag::single), I(0));
  cluster.accepted =
      !(cluster.q_tot <= thresholds.q_tot || (origin == 0 && centre_time < thresholds.time_shift) ||
        (single_time && peak <= thresholds.peak_single_time) || (single_pad && peak <= thresholds.peak_single_pad));
  return cluster;
}

}  // namespace driftline::tpc
