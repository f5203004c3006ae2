#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "driftline/tpc/calibration.hpp"

namespace driftline::tpc {

/// A value for every pad, stored only for the sectors in which some pad differs from the rest.
struct PadMap {
  /// Throws InputError, which calls the values `what`, for a pad that is missing or listed twice.
  PadMap(std::span<const PadValue> values, bool for_every_sector, float others, const Geometry& geometry,
         std::string_view what);

  /// Empty if all its pads have the usual value.
  [[nodiscard]] std::span<const float> of_sector(int sector) const { return tables[tables.size() == 1 ? 0 : sector]; }
  [[nodiscard]] float at(int sector, int pad_in_sector) const {
    const std::span<const float> table = of_sector(sector);
    return table.empty() ? usual : table[pad_in_sector];
  }

  float usual;
  std::vector<std::vector<float>> tables;  ///< One for each sector, or one for all.
};

}  // namespace driftline::tpc
