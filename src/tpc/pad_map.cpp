#include "tpc/pad_map.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>

#include "driftline/error.hpp"
#include "tpc/setup.hpp"

namespace driftline::tpc {

PadMap::PadMap(std::span<const PadValue> values, bool for_every_sector, float others, const Geometry& geometry,
               std::string_view what)
    : usual(others), tables(for_every_sector ? 1 : geometry.sectors()) {
  for (auto [pad, value] : values) {
    if (for_every_sector) pad.sector = 0;
    const auto refuse = [&](std::string_view cause) {
      const std::string sector = for_every_sector ? "" : std::format("sector {}, ", pad.sector);
      throw InputError(std::format("the {} of {}row {}, pad {}: {}", what, sector, pad.row, pad.pad, cause));
    };
    if (const auto cause = why_missing(geometry, pad)) refuse(*cause);
    if (!std::isfinite(value)) refuse(std::format("{} is not a finite number", value));
    std::vector<float>& table = tables[pad.sector];
    table.resize(geometry.pads_per_sector(), std::numeric_limits<float>::quiet_NaN());
    float& entry = table[geometry.first_pad(pad.row) + pad.pad];
    if (!std::isnan(entry)) refuse("the pad is listed twice");
    entry = value;
  }
  for (auto& table : tables) std::ranges::replace_if(table, [](float value) { return std::isnan(value); }, usual);
}

}  // namespace driftline::tpc
