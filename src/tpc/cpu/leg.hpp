#pragma once

// The unit of work: one sweep through all the rows of a sector, over some time bins and their margins.

#include <span>
#include <vector>

#include "driftline/tpc/result.hpp"
#include "tpc/cpu/stage_clock.hpp"
#include "tpc/fragments.hpp"

namespace driftline::tpc::cpu {

struct DigitRange {
  std::size_t first;
  std::size_t end;

  [[nodiscard]] std::size_t size() const { return end - first; }
};

struct Leg {
  /// Its clusters' packed times, counted from its start, then fit 32 bits.
  static constexpr int longest = 1 << 22;
  /// The same for its pads' hits and 16 bits.
  static constexpr int longest_watched = 32'000;

  TimeRange times;
  DigitRange digits;  ///< Unused for pages.
};

/// What each cell of a line did in one leg, in a form that joins with the legs before and after it.
struct Activity {
  std::vector<std::int16_t> hits;
  std::vector<std::int16_t> first_run;  ///< The hits with which the leg starts.
  std::vector<std::int16_t> last_run;
  std::vector<std::int16_t> longest_run;
  std::vector<std::int16_t> top_charge;
};

/// All that a leg gives but its clusters.
struct LegOutcome {
  Leg leg;
  Activity activity;  ///< If its pads are watched.
  std::vector<DigitState> digit_states;
  std::vector<PeakWindow> windows;
  Summary summary;
  StageClock clock;
};

}  // namespace driftline::tpc::cpu
