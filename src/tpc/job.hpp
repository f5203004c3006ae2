#pragma once

#include "driftline/tpc/cluster_finder.hpp"
#include "tpc/setup.hpp"

namespace driftline::tpc {

/// One call, as a back end sees it.
struct Job {
  const Setup& setup;
  DigitView digits;
  const Request& request;
  int exact_times_from;  ///< See float_time_limit.

  [[nodiscard]] bool is_neural() const { return setup.neural.has_networks || request.windows; }
  [[nodiscard]] bool suppresses_noise() const { return !is_neural() || setup.settings.neural.suppress_noise; }
};

}  // namespace driftline::tpc
