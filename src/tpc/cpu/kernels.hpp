#pragma once

#include <array>
#include <string_view>

#include "tpc/call.hpp"
#include "tpc/cpu/leg.hpp"
#include "tpc/cpu/page_queue.hpp"
#include "tpc/cpu/ring.hpp"
#include "tpc/cpu/row_writer.hpp"
#include "tpc/neural/cpu/peak_queue.hpp"

namespace driftline::tpc::cpu {

/// What a thread needs for a sweep.
struct Scratch {
  Lines lines;
  CellList digits;  ///< Of the newest line, with their LineCells.
  CellList ridges;
  WaitingClusters clusters;
  std::array<PageQueue, raw::endpoints_per_sector> endpoints;
  Buffer<std::uint16_t> line_cells;  ///< What the endpoints have of the newest line.
  Buffer<std::uint16_t> line_samples;
  NeuralScratch neural;
};

/// Where a sweep's digits come from.
struct Source {
  std::uint8_t sector;
  DigitRange digits;                             ///< All of the sector's, which ought to be in time order.
  const std::uint16_t* channel_cells = nullptr;  ///< For pages, as cells_of_channels().
  const O2Digit* o2_digits = nullptr;  ///< If there are any, `digits` counts these and not the call's columns.

  [[nodiscard]] int time_of(std::size_t digit, const DigitView& columns) const {
    return o2_digits != nullptr ? o2_digits[digit].time : columns.time[digit];
  }
};

struct SweepTask {
  const Call& call;
  const LineLayout& layout;
  const Fragments& fragments;
  Source source;
  const std::uint8_t* noisy_cells;  ///< As NoisyPads::cells().
  bool watches_pads;
  Scratch& scratch;
  ClusterSink& sink;
  LegOutcome& outcome;  ///< Its leg is given.

  [[nodiscard]] const TimeRange& core() const { return outcome.leg.times; }
  [[nodiscard]] TimeRange with_margins() const {
    return core().with_margins(call.setup.time_margin).shared_with(fragments.frame());
  }
};

/// The vector code for one instruction set.
struct Kernels {
  /// Throws IrregularDigits for a digit that is invalid or out of order, and PageError for a faulty page.
  void (*sweep)(const SweepTask&);
};

const Kernels& kernels_for(std::string_view instruction_set);

}  // namespace driftline::tpc::cpu
