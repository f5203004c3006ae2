#pragma once

#include <span>
#include <vector>

#include "tpc/call.hpp"
#include "tpc/gpu/stages.hpp"

namespace driftline::tpc::on_gpu {

/// For pages the digits are only numbered, to tell about how many there are.
struct SlabExtent {
  int number;
  std::size_t first;
  std::size_t end;

  [[nodiscard]] TimeRange times() const { return {number * slab_bins, (number + 1) * slab_bins}; }
};

struct SectorExtent {
  std::uint8_t number;
  std::vector<SlabExtent> slabs;
};

/// The sectors and slabs that have a digit, ascending.
struct FrameExtent {
  std::vector<SectorExtent> sectors;
  int latest_time = 0;
};

// The first two throw IrregularDigits, though only the kernels can tell for sure.
FrameExtent extent_of(const Outline& outline, std::size_t digits, const Geometry& geometry);
FrameExtent extent_of(const DigitView& digits, const Geometry& geometry);
FrameExtent extent_of(const PageView& pages);

struct PiecePlan {
  TimeRange times;
  TimeRange tested;  ///< The core in which it tests pads, which may be empty.
  std::span<const SlabExtent> slabs;
};

/// Cuts a sector so that a piece takes about `bytes` of the device's memory at most. Only a core in which pads are
/// tested is never cut.
std::vector<PiecePlan> plan_pieces(const Call& call, const Fragments& fragments, const SectorExtent& sector,
                                   std::size_t bytes);

}  // namespace driftline::tpc::on_gpu
