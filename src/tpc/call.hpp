#pragma once

#include <optional>
#include <span>

#include "driftline/tpc/cluster_finder.hpp"
#include "tpc/fragments.hpp"
#include "tpc/setup.hpp"

namespace driftline::tpc {

/// A part of one sector's frame. Where pads are tested, it starts and ends with the cores of fragments.
struct Stretch {
  TimeRange times;             ///< Only peaks and digits in here count. The input also holds the margins.
  std::span<const Pad> noisy;  ///< Those found before it, which the result leaves out.
};

/// Columns of digits, pages or O2's digits. Only the CPU's back end takes O2's as they are.
struct Input {
  DigitView digits;
  const PageView* pages = nullptr;
  std::optional<Stretch> stretch;
  O2Sectors o2_sectors;
};

/// One call, as a back end sees it.
struct Call : Input {
  const Setup& setup;
  const Request& request;
  int exact_times_from;  ///< See float_time_limit.

  [[nodiscard]] bool is_neural() const { return setup.neural.has_networks || request.windows; }
  [[nodiscard]] bool suppresses_noise() const { return !is_neural() || setup.settings.neural.suppress_noise; }
  /// That of the frame, if the input is digits.
  [[nodiscard]] int latest_time() const {
    const int stated = std::clamp(request.latest_time, 0, max_time_bin);
    return digits.size() == 0 ? stated : std::max(stated, std::ranges::max(digits.time));
  }
  /// The part of `times` that this call is responsible for.
  [[nodiscard]] TimeRange own_part_of(const TimeRange& times) const {
    return stretch ? times.shared_with(stretch->times) : times;
  }
};

}  // namespace driftline::tpc
