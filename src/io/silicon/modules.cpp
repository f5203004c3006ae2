// Which modules the hits are on.
#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <string>

#include "driftline/error.hpp"
#include "io/silicon/parts.hpp"
#include "tracking/vector.hpp"

namespace driftline::io {
namespace {

using ModuleIds = std::array<std::uint32_t, 3>;

/// The volume, layer and sensitive surface in the bits of ACTS's GeometryIdentifier.
ModuleIds unpacked(std::uint64_t id) {
  const auto bits = [&](int first, int count) { return static_cast<std::uint32_t>(id >> first) & ((1U << count) - 1); };
  return {bits(56, 8), bits(36, 12), bits(8, 20)};
}

std::vector<ModuleIds> module_ids_in(Columns& columns) {
  std::vector<ModuleIds> ids(columns.size());
  if (columns.has("geometry_id")) {
    std::ranges::transform(columns.get_ids("geometry_id"), ids.begin(), unpacked);
    return ids;
  }
  const auto volume = columns.get<std::uint32_t>("volume_id");
  const auto layer = columns.get<std::uint32_t>("layer_id");
  const auto module = columns.get<std::uint32_t>(column_among(columns, {"module_id", "surface_id"}));
  for (std::size_t row = 0; row < ids.size(); ++row) ids[row] = {volume[row], layer[row], module[row]};
  return ids;
}

silicon::Vector3<float> within(const silicon::Module& module, const silicon::Vector3<float>& point) {
  const silicon::Vector3<float> offset = point - module.centre;
  return {dot(offset, module.u), dot(offset, module.v), dot(offset, cross(module.u, module.v))};
}

/// With the hits' coordinates times `scale`.
std::size_t hits_off_their_modules(const silicon::Event& hits, const silicon::Geometry& geometry, float scale) {
  constexpr float misalignment = 1;  // Margin, in mm,
  constexpr float smearing = 1.2F;   // and on the outline.
  std::size_t count = 0;
  for (std::size_t hit = 0; hit < hits.x.size(); ++hit) {
    const silicon::Module& module = geometry.modules()[hits.module[hit]];
    const auto [u, v, w] = within(module, {scale * hits.x[hit], scale * hits.y[hit], scale * hits.z[hit]});
    const bool is_on = std::abs(u) <= smearing * std::max(module.min_half_u, module.max_half_u) + misalignment &&
                       std::abs(v) <= smearing * module.half_v + misalignment &&
                       std::abs(w) <= module.thickness / 2 + misalignment;
    count += is_on ? 0 : 1;
  }
  return count;
}

}  // namespace

std::vector<std::uint32_t> modules_named_in(Columns& columns, const silicon::Geometry& geometry) {
  const std::vector<ModuleIds> ids = module_ids_in(columns);
  std::vector<std::uint32_t> places(ids.size());
  for (std::size_t row = 0; row < ids.size(); ++row) {
    const auto [volume, layer, module] = ids[row];
    const auto place = row > 0 && ids[row] == ids[row - 1] ? places[row - 1] : geometry.find(volume, layer, module);
    if (!place) {
      throw InputError(std::format("row {}: module {} of layer {} in volume {} is not in {}; is that these hits' own?",
                                   row, module, layer, volume, geometry.name()));
    }
    places[row] = *place;
  }
  return places;
}

silicon::Vector3<float> local_position(const silicon::Event& hits, std::size_t hit, const silicon::Module& module) {
  return within(module, {hits.x[hit], hits.y[hit], hits.z[hit]});
}

void require_hits_on_modules(const silicon::Event& hits, const silicon::Geometry& geometry) {
  const std::size_t tolerated = hits.x.size() / 10;
  const std::size_t off = hits_off_their_modules(hits, geometry, 1);
  if (off <= tolerated) return;
  std::string cause = "is that these hits' own, and are both in mm?";
  constexpr std::array<std::pair<float, const char*>, 4> slips{{{10, "the hits seem to be in cm"},
                                                                {1000, "the hits seem to be in m"},
                                                                {0.1F, "the geometry seems to be in cm"},
                                                                {0.001F, "their units differ by a factor of 1000"}}};
  for (const auto& [scale, slip] : slips) {
    if (hits_off_their_modules(hits, geometry, scale) <= tolerated) cause = std::format("{}, and mm are needed", slip);
  }
  throw InputError(
      std::format("{} of {} hits are not on their modules in {}; {}", off, hits.x.size(), geometry.name(), cause));
}

}  // namespace driftline::io
