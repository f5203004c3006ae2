#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <span>
#include <vector>

#include "driftline/tpc/digits.hpp"
#include "tpc/fragments.hpp"

namespace driftline::tpc::cpu {

/// Planning trusts the digits to be valid and sorted by sector and time, and the kernels check that as they go, which
/// saves a pass over memory. This says that the trust was misplaced.
class IrregularDigits : public std::exception {};

struct DigitRange {
  std::size_t first;
  std::size_t end;

  [[nodiscard]] std::size_t size() const { return end - first; }
};

struct Sector {
  std::uint8_t number;
  DigitRange digits;
};

std::vector<Sector> split_into_sectors(const DigitView& digits, const Geometry& geometry);

/// The digits of `range` that lie in `times`.
DigitRange digits_in(const DigitView& digits, const DigitRange& range, const TimeRange& times);

/// The unit of work: all the rows of one sector over some time bins.
struct Tile {
  TimeRange times;
  DigitRange digits;
};

/// Cuts a stretch of a sector into tiles, one at a time, and jumps over the time bins that are empty.
class TilePlanner {
 public:
  /// `limit_after(time)` is a later time bin that a tile starting at `time` may not reach.
  TilePlanner(const DigitView& digits, const DigitRange& range, const Geometry& geometry, int threads,
              std::function<int(int)> limit_after, int time_margin = time_reach);

  /// False when the stretch is used up.
  bool next(Tile& tile);

 private:
  const DigitView& digits_;
  DigitRange left_;
  int length_ = 0;
  std::function<int(int)> limit_after_;
};

}  // namespace driftline::tpc::cpu
