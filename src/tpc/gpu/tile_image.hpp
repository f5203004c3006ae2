#pragma once

#include "gpu/atomics.hpp"
#include "tpc/gpu/reciprocals.hpp"
#include "tpc/gpu/tiling.hpp"
#include "tpc/rules/peak.hpp"
#include "tpc/rules/sharing.hpp"

namespace driftline::tpc::on_gpu {

/// A tile with its halo, in shared memory, of which a multiprocessor has little. So a digit's 16 bits hold three things
/// in turn: its charge, the peaks' claims to it, and its share. The charge is still in its Word. Empty cells stay 0.
class alignas(16) TileImage {
 public:
  static constexpr int cell_count = image_lines * image_pads;

  DRIFTLINE_RULE static int place_of(int pad, int line) { return line * image_pads + pad; }
  /// Whether it lies at least so far from the image's edges.
  DRIFTLINE_RULE static bool is_inside(int place, int margin) {
    const int pad = place % image_pads;
    const int line = place / image_pads;
    return pad >= margin && pad < image_pads - margin && line >= margin && line < image_lines - margin;
  }

  // While the cells hold charges.

  /// False if the cell had a digit.
  DRIFTLINE_RULE bool draw(int place, int charge) {
    return gpu::add_to_element(cells_, place, digit_bit | charge) == 0;
  }

  /// Before any candidate is marked. On the outermost pads the answer means nothing, and reaches no cluster.
  [[nodiscard]] DRIFTLINE_RULE bool is_local_maximum(int place, const Thresholds& thresholds) const {
    if (place <= image_pads || place >= cell_count - image_pads - 1) return false;
    // The digit's bit does not change which of two cells has more charge.
    const auto cells = around<1, 1>(place, [](int cell) { return cell; });
    const bool in_time = tops_adjacent_time_bins(cells);
    const bool in_pad =
        tops_own_time_bin(cells(-1, 0) & max_charge, cells(0, 0) & max_charge, cells(1, 0) & max_charge, thresholds);
    return in_time && in_pad;
  }

  DRIFTLINE_RULE void mark_candidate(int place) { cells_[place] |= candidate_bit; }

  [[nodiscard]] DRIFTLINE_RULE bool is_noise(int place, const Thresholds& thresholds) const {
    return tpc::is_noise(around<2, 3>(place, [](int cell) { return cell & max_charge; }),
                         around<2, 3>(place, [](int cell) { return maximum(cell - (candidate_bit | digit_bit), 0); }),
                         thresholds);
  }

  // While they hold claims.

  DRIFTLINE_RULE void open_to_claims(int place, bool lit) {
    cells_[place] = static_cast<std::uint16_t>((cells_[place] & ~max_charge) | (lit ? lit_bit : 0));
  }

  /// `noisy` is by the image's pads.
  DRIFTLINE_RULE void claim_around(int peak, const bool* noisy) {
    // Other peaks change only the counts.
    Neighbourhood<int, 2, 2> cells;
    DRIFTLINE_UNROLL
    for (int cell = 0; cell < 25; ++cell)
      cells(cell % 5 - 2, cell / 5 - 2) = gpu::peek(cells_[peak + place_of(cell % 5 - 2, cell / 5 - 2)]);
    const bool is_quiet[] = {!noisy[peak % image_pads - 1], true, !noisy[peak % image_pads + 1]};
    DRIFTLINE_UNROLL
    for (int cell = 0; cell < 25; ++cell) {
      const int dp = cell % 5 - 2;
      const int dt = cell / 5 - 2;
      const bool reaches = !is_outer(dp, dt) || (is_quiet[sign(dp) + 1] && (cells(sign(dp), sign(dt)) & lit_bit) != 0);
      // A pad lies in the same half of its word in every line, so the lines share their addressing.
      if (reaches && cells(dp, dt) != 0)
        gpu::add_to_element(cells_ + place_of(0, dt + 2), peak + place_of(dp, -2), is_outer(dp, dt) ? far_peak : 1);
    }
  }

  [[nodiscard]] DRIFTLINE_RULE bool is_candidate(int place) const { return (cells_[place] & candidate_bit) != 0; }

  DRIFTLINE_RULE SharedCell<int> settle_claims(int place, int charge, const Reciprocals& reciprocals) {
    const int near_peaks = cells_[place] % far_peak;
    const int sharers = sharers_of(near_peaks, cells_[place] % lit_bit / far_peak);
    SharedCell<int> cell = share(0, true, near_peaks, sharers);
    cell.charge = reciprocals.divide(charge, sharers);
    cells_[place] =
        static_cast<std::uint16_t>(cell.charge | cell.split << split_shift | (near_peaks > 0 ? near_bit : 0));
    return cell;
  }

  // Once they hold shares.

  /// A cell's `near_peaks` only tells whether there are any.
  [[nodiscard]] DRIFTLINE_RULE Neighbourhood<SharedCell<int>, 2, 2> shares_around(int place) const {
    return around<2, 2>(
        place, [](int cell) { return SharedCell<int>{cell & max_charge, cell & near_bit, cell >> split_shift}; });
  }

 private:
  static_assert(image_pads % 2 == 0);
  // Beside a charge or claims. A digit counts even if it has no charge.
  static constexpr int digit_bit = 1 << charge_bits;
  static constexpr int candidate_bit = 2 * digit_bit;
  // Claims are this bit, and the counts of the peaks that touch the cell and of those further off.
  static constexpr int lit_bit = 1 << 7;
  static constexpr int far_peak = 8;
  // Beside a share.
  static constexpr int near_bit = 1 << charge_bits;
  static constexpr int split_shift = charge_bits + 1;

  /// What `read` makes of the cells around one.
  template <int PadReach, int TimeReach, class Read>
  [[nodiscard]] DRIFTLINE_RULE auto around(int place, Read read) const
      -> Neighbourhood<decltype(read(0)), PadReach, TimeReach> {
    Neighbourhood<decltype(read(0)), PadReach, TimeReach> cells;
    DRIFTLINE_UNROLL
    for (int dt = -TimeReach; dt <= TimeReach; ++dt) {
      DRIFTLINE_UNROLL
      for (int dp = -PadReach; dp <= PadReach; ++dp) cells(dp, dt) = read(cells_[place + place_of(dp, dt)]);
    }
    return cells;
  }

  std::uint16_t cells_[cell_count];
};

}  // namespace driftline::tpc::on_gpu
