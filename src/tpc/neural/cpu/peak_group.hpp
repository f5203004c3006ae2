#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/buffer.hpp"
#include "driftline/tpc/cluster.hpp"
#include "driftline/tpc/geometry.hpp"

namespace driftline::tpc::cpu {

/// All that is needed of a peak once the image of its row is gone.
struct Peak {
  std::int32_t time;
  std::uint16_t row;
  std::uint16_t pad;
  std::uint16_t charge;
  std::uint8_t marks;
  bool sees_boundary;
  std::uint32_t label_cells;

  [[nodiscard]] Cell cell(std::uint8_t sector) const { return {sector, row, pad, time}; }
};

/// Most cells of a window are empty, so it is kept as a list of the pairs of slots that are not.
struct SparseWindow {
  std::uint32_t first;
  std::uint32_t size;
  std::int32_t total_charge;
};

/// Peaks that wait for the networks, by row. Each network takes them all in turn, while its weights are in cache.
struct PeakGroup {
  std::vector<Peak> peaks;
  std::vector<std::optional<Cluster>> centres_of_gravity;  ///< By peak, unless there is a regressor.
  std::vector<SparseWindow> windows;                       ///< By peak.
  Buffer<std::int32_t> charges;                            ///< Those of two slots.
  Buffer<std::int32_t> pairs;                              ///< Half the first of the two slots.
  std::size_t entries = 0;

  void clear() {
    peaks.clear();
    centres_of_gravity.clear();
    windows.clear();
    entries = 0;
  }
};

}  // namespace driftline::tpc::cpu
