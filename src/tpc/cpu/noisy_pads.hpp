#pragma once

#include <vector>

#include "tpc/call.hpp"
#include "tpc/cpu/layout.hpp"
#include "tpc/cpu/leg.hpp"

namespace driftline::tpc::cpu {

/// The pads of a sector that are noisy so far.
class NoisyPads {
 public:
  NoisyPads(const Call& call, const LineLayout& layout, std::uint8_t sector);

  /// 1 for each noisy cell of a line, or null if there is none.
  [[nodiscard]] const std::uint8_t* cells() const { return cells_.empty() ? nullptr : cells_.data(); }
  /// Those that this call found, in order.
  [[nodiscard]] std::vector<Pad> found() const;

  /// The legs of one fragment's core, in time order,
  void watch(const LegOutcome& outcome);
  /// and then the core itself. Returns whether any pad turned noisy.
  bool judge(const TimeRange& core);

 private:
  /// Returns whether it is new.
  bool add(int row, int pad);

  const Setup& setup_;
  const LineLayout& layout_;
  std::uint8_t sector_;
  std::vector<std::uint8_t> cells_;
  std::vector<Pad> found_;
  int joined_until_ = 0;
  std::vector<int> hits_;
  std::vector<int> run_;
  std::vector<int> longest_run_;
  std::vector<int> top_charge_;
};

}  // namespace driftline::tpc::cpu
