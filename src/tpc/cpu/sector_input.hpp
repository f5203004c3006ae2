#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "tpc/cpu/kernels.hpp"
#include "tpc/cpu/tile.hpp"
#include "tpc/regular_input.hpp"

namespace driftline::tpc::cpu {

struct Scratch;
struct SectorCall;

/// One sector's digits or pages.
class SectorInput {
 public:
  /// Gives the next tile, or false when there is none. It jumps over the time bins that are empty.
  using Plan = std::function<bool(Tile&)>;
  /// Given a time bin, a later one that a tile starting there may not reach.
  using Limit = std::function<int(int)>;

  virtual ~SectorInput() = default;

  [[nodiscard]] virtual Plan plan(const SectorCall& call, const TimeRange& times, Limit limit_after) const = 0;
  /// Fills the buckets with the tile's digits and with those in the rest of `lines`. Counts only the former.
  virtual RouteCounts route(const SectorCall& call, const Tile& tile, const TimeRange& lines,
                            Scratch& scratch) const = 0;
  /// The digits after the end of the frame meet no kernel, so this also checks them.
  [[nodiscard]] virtual std::size_t count_late(const SectorCall& call) const = 0;

  std::uint8_t number = 0;
  std::size_t size = 0;  ///< Its digits, or about as many.
  int latest_time = 0;
};

/// Those that have a digit, ascending.
using SectorInputs = std::vector<std::unique_ptr<SectorInput>>;
SectorInputs sectors_of(const DigitView& digits, const Geometry& geometry);
SectorInputs sectors_of(const PageView& pages);

}  // namespace driftline::tpc::cpu
