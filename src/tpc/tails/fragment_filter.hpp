#pragma once

#include <vector>

#include "tpc/cell_order.hpp"
#include "tpc/noisy_pads.hpp"
#include "tpc/tails/chains.hpp"

namespace driftline::tpc {

/// Takes the fragments of one sector in order. It also tests pads for noise, which O2 does before it removes tails.
class FragmentFilter {
 public:
  FragmentFilter(const Call& call, const CellOrder& order, const Fragments& fragments, std::uint8_t sector);

  /// The digits that are left of a core and its margins.
  Digits filtered(const TimeRange& core);

  std::vector<Pad> noisy_pads;                          ///< So far, starting with those of the call's stretch.
  std::vector<std::vector<TailCluster>> tail_clusters;  ///< By row.
  Summary summary;                                      ///< Of the digits that were removed.

 private:
  struct Signal {
    Cell cell;
    float corrected;
    std::size_t place;
  };

  void test_pads(std::span<const Signal> signals, const TimeRange& core);
  /// Returns their places, in order.
  std::vector<std::size_t> find_tails(std::span<const Signal> signals, const TimeRange& fragment);

  const Setup& setup_;
  const CellOrder& order_;
  const Fragments& fragments_;
  std::uint8_t sector_;
};

}  // namespace driftline::tpc
