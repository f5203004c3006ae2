#pragma once

#include "gpu/atomics.hpp"
#include "tpc/gpu/tiling.hpp"
#include "tpc/rules/peak.hpp"
#include "tpc/rules/sharing.hpp"

namespace driftline::tpc::on_gpu {

/// A tile with its halo, in shared memory. Its parts are laid out so that no stage writes what it also reads.
struct alignas(16) TileImage {
  static constexpr int pads = column_pads + 2 * halo;
  static constexpr int lines = slab_bins + 2 * halo;

  // A cell is a charge and this bit, since a digit counts even if it has no charge.
  static constexpr int digit_bit = max_charge + 1;
  // A note is this bit, and two counts of the peaks that claim the cell.
  static constexpr int candidate_bit = 1;
  static constexpr int near_peak = 2;
  static constexpr int far_peak = 16;

  std::uint16_t cells[lines * pads];
  std::uint8_t notes[lines * pads];
  std::uint32_t candidate_count;
  std::uint32_t has_duplicate;

  DRIFTLINE_RULE static int place_of(int pad, int line) { return line * pads + pad; }
  /// Whether it lies at least so far from the image's edges.
  DRIFTLINE_RULE static bool is_inside(int pad, int line, int pad_margin, int line_margin) {
    return pad >= pad_margin && pad < pads - pad_margin && line >= line_margin && line < lines - line_margin;
  }

  DRIFTLINE_RULE void draw(int place, int charge) {
    if (gpu::add_to_element(cells, place, digit_bit | charge) != 0) gpu::post(has_duplicate, 1U);
  }
  [[nodiscard]] DRIFTLINE_RULE int charge(int place) const { return cells[place] & max_charge; }
  [[nodiscard]] DRIFTLINE_RULE bool is_candidate(int place) const { return (notes[place] & candidate_bit) != 0; }

  [[nodiscard]] DRIFTLINE_RULE SharedCell<int> shared(int place) const {
    const int near_peaks = notes[place] % far_peak / near_peak;
    return share(charge(place), true, near_peaks, sharers_of(near_peaks, notes[place] / far_peak));
  }

  /// What `value_at` gives for the places around one.
  template <int PadReach, int TimeReach, class ValueAt>
  DRIFTLINE_RULE static auto around(int place, ValueAt value_at) {
    Neighbourhood<decltype(value_at(0)), PadReach, TimeReach> cells;
    DRIFTLINE_UNROLL
    for (int dt = -TimeReach; dt <= TimeReach; ++dt) {
      DRIFTLINE_UNROLL
      for (int dp = -PadReach; dp <= PadReach; ++dp) cells(dp, dt) = value_at(place + place_of(dp, dt));
    }
    return cells;
  }

  [[nodiscard]] DRIFTLINE_RULE bool is_local_maximum(int place, const Thresholds& thresholds) const {
    return tops_own_time_bin(charge(place - 1), charge(place), charge(place + 1), thresholds) &&
           tops_adjacent_time_bins(around<1, 1>(place, [&](int other) { return charge(other); }));
  }

  [[nodiscard]] DRIFTLINE_RULE bool is_noise(int place, const Thresholds& thresholds) const {
    return tpc::is_noise(around<2, 3>(place, [&](int other) { return charge(other); }),
                         around<2, 3>(place, [&](int other) { return is_candidate(other) ? charge(other) : 0; }),
                         thresholds);
  }

  /// The peak at `peak` claims the cell at an offset. `noisy` is by the image's pads.
  DRIFTLINE_RULE void claim(int peak, int dp, int dt, const bool* noisy, const Thresholds& thresholds) {
    const int place = peak + place_of(dp, dt);
    if (cells[place] == 0) return;
    const int between = place - place_of(dp / 2, dt / 2);
    if (!is_outer(dp, dt)) {
      gpu::add_to_element(notes, place, near_peak);
    } else if (!noisy[between % pads] && is_lit(charge(between), thresholds)) {
      gpu::add_to_element(notes, place, far_peak);
    }
  }
};

}  // namespace driftline::tpc::on_gpu
