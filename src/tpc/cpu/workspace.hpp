#pragma once

#include <vector>

#include "core/buffer.hpp"
#include "core/executor.hpp"
#include "core/pool.hpp"
#include "tpc/call.hpp"
#include "tpc/cpu/kernels.hpp"
#include "tpc/cpu/row_image.hpp"
#include "tpc/cpu/sector_input.hpp"
#include "tpc/neural/cpu/scratch.hpp"

namespace driftline::tpc::cpu {

/// What a thread needs while it works on one tile.
struct Scratch {
  RowBuckets buckets;
  std::vector<std::uint16_t> samples;  ///< The image of RegionLayout.
  RowImage image;
  Buffer<Word> ridges;
  Buffer<Word> candidates;
  Buffer<Word> peaks;
  Buffer<std::uint32_t> keys;
  Buffer<std::int32_t> fields;
  NeuralScratch neural;
};

/// What a finder keeps from call to call.
struct Workspace {
  Workspace(const Geometry& geometry, const Executor& threads, std::string_view instruction_set);

  const Executor& executor;
  const Kernels& kernels;
  const NeuralKernels& neural_kernels;
  std::vector<std::int32_t> row_pads;
  std::vector<std::int32_t> first_pads;
  mutable Pool<Scratch> scratch;
};

/// One sector's part of a call.
struct SectorCall {
  const Workspace& workspace;
  const Call& whole;
  const Fragments& fragments;
  const SectorInput& sector;
  int threads;  ///< Its share of them.

  /// Enough that no thread waits for a slower one's tile to be finished.
  [[nodiscard]] std::size_t slots() const { return threads == 1 ? 1 : std::size_t{2} * threads; }

  /// Empties the buckets, and then does as SectorInput::route.
  RouteCounts route(const Tile& tile, const TimeRange& lines, Scratch& scratch) const;
};

}  // namespace driftline::tpc::cpu
