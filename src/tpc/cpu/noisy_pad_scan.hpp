#pragma once

#include <limits>
#include <vector>

#include "tpc/cpu/stage_clock.hpp"
#include "tpc/cpu/workspace.hpp"

namespace driftline::tpc::cpu {

/// From which time bin on each pad of a sector is noisy.
class NoisyPads {
 public:
  static constexpr int before_the_call = -1;

  explicit NoisyPads(const Geometry& geometry) : geometry_(geometry) {}

  /// Times must not fall from call to call.
  void add(int row, int pad, int time);

  [[nodiscard]] bool has_any(int row, int time) const { return !rows_.empty() && rows_[row] <= time; }
  /// Only for a row that has any. Pads beyond its ends are quiet.
  [[nodiscard]] bool is_noisy(int row, int pad, int time) const {
    return pad >= 0 && pad < geometry_.pads(row) && pads_[geometry_.first_pad(row) + pad] <= time;
  }
  [[nodiscard]] int next_change_after(int time) const;
  /// Those that this call found.
  [[nodiscard]] std::vector<Pad> list(std::uint8_t sector) const;

 private:
  static constexpr int never = std::numeric_limits<int>::max();

  const Geometry& geometry_;
  std::vector<int> pads_;
  std::vector<int> rows_;
  std::vector<int> changes_;
};

NoisyPads find_noisy_pads(const SectorCall& call, StageClock& clock);

}  // namespace driftline::tpc::cpu
