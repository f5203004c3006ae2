#pragma once

#include <span>
#include <utility>
#include <vector>

#include "tpc/cluster_types.hpp"
#include "tpc/cpu/noisy_pad_scan.hpp"
#include "tpc/cpu/stage_clock.hpp"
#include "tpc/cpu/workspace.hpp"

namespace driftline::tpc::cpu {

/// The classical stages, for one row of a tile at a time. Its image stays in the scratch until erase().
class RowStages {
 public:
  RowStages(const SectorCall& call, const NoisyPads& noisy, Scratch& scratch, const Tile& tile, StageClock& clock);

  /// Draws the row and lets its peaks claim their cells. Returns those that lie in the tile, not in its margins.
  std::span<Word> find_peaks(int row, std::span<Word> digits);
  /// The centres of gravity, and how many of them pass the cuts.
  std::pair<MeasuredColumns, std::size_t> measure(int row, std::span<Word> peaks);
  [[nodiscard]] std::uint32_t label_cells(Word peak) const;
  void write_states(int row, std::span<Word> digits, std::span<const Word> peaks,
                    std::vector<DigitState>& states) const;
  void erase(std::span<const Word> digits);

  [[nodiscard]] const TimeRange& lines() const { return lines_; }
  /// The packed time from which the keys of measure() count.
  [[nodiscard]] std::int64_t key_origin() const { return std::int64_t{key_origin_} * position_steps; }

 private:
  [[nodiscard]] std::span<Word> in_core(std::span<Word> list) const;
  std::span<Word> find_ridges(std::span<Word> digits);
  [[nodiscard]] bool is_noisy(int row, int pad) const { return noisy_.is_noisy(row, pad, first_time_); }
  [[nodiscard]] std::span<Word> without_noisy_pads(int row, std::span<Word> candidates) const;
  void darken_noisy_pads(int row, std::span<Word> peaks) const;

  const Call& call_;
  std::uint8_t sector_;
  const Kernels& kernels_;
  const Thresholds& thresholds_;
  const NoisyPads& noisy_;
  Scratch& scratch_;
  RowImage& image_;
  StageClock& clock_;
  int first_time_;
  TimeRange lines_;
  int key_origin_;
  std::span<Word> claiming_peaks_;
};

inline Cluster cluster_in(const MeasuredColumns& measured, std::size_t entry, std::int64_t time_packed) {
  const std::int32_t charges = measured.charges[entry];
  const std::int32_t shape = measured.shapes[entry];
  return {time_packed,
          static_cast<std::uint32_t>(measured.pads[entry]),
          static_cast<std::uint16_t>(charges),
          static_cast<std::uint16_t>(charges >> 16),
          static_cast<std::uint8_t>(shape),
          static_cast<std::uint8_t>(shape >> 8),
          static_cast<std::uint8_t>(shape >> 16)};
}

}  // namespace driftline::tpc::cpu
