#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "tpc/cpu/kernels.hpp"
#include "tpc/regular_input.hpp"

namespace driftline::tpc::cpu {

/// One sector's digits or pages.
class SectorInput {
 public:
  virtual ~SectorInput() = default;

  /// From the first time bin within `times` that may have a digit. It is at most `longest`, and has about a `share` of
  /// the digits in `times` and no more than about `most_digits`.
  [[nodiscard]] virtual std::optional<Leg> first_leg(const TimeRange& times, int longest, int share,
                                                     std::size_t most_digits) const = 0;
  /// The digits after the end of the frame meet no kernel, so this also checks them.
  [[nodiscard]] virtual std::size_t count_late(const Call& call, const TimeRange& frame) const = 0;

  Source source{};
  std::size_t size = 0;  ///< Its digits, or about as many.
  int latest_time = 0;

 protected:
  /// Shorter legs would spend more on their margins than on themselves.
  static constexpr int shortest_leg = 2 * time_reach;
};

/// Those that have a digit, ascending.
using SectorInputs = std::vector<std::unique_ptr<SectorInput>>;
SectorInputs sectors_of(const DigitView& digits, const Geometry& geometry);
SectorInputs sectors_of(O2Sectors digits, const Geometry& geometry);
SectorInputs sectors_of(const PageView& pages, const LineLayout& layout);

}  // namespace driftline::tpc::cpu
