#include "tracking/detector/field_grid.hpp"

#include <format>

#include "driftline/error.hpp"

namespace driftline::tracking {
namespace {

/// The volume that holds the origin and every module's centre.
struct Envelope {
  float radius = 0;
  Interval z{0, 0};

  explicit Envelope(std::span<const Layer> layers) {
    for (const Layer& layer : layers) {
      radius = std::max(radius, layer.radius.high);
      z.include(layer.z.low);
      z.include(layer.z.high);
    }
  }
};

std::string extents_of(const FieldMap& map, const Envelope& tracker, LengthUnit unit = {}) {
  const FieldPoint& first = map.points().front();
  const FieldPoint& last = map.points().back();
  const float scale = unit.per_cm;
  return std::format(
      "it spans r from {:g} to {:g} and z from {:g} to {:g}, and the tracker r from 0 to {:.0f} and z from {:.0f} to "
      "{:.0f} {}",
      scale * first.r, scale * last.r, scale * first.z, scale * last.z, scale * tracker.radius, scale * tracker.z.low,
      scale * tracker.z.high, unit.name);
}

void require_cover(const FieldMap& map, const Envelope& tracker, LengthUnit unit) {
  constexpr float axis_share = 0.1F;  // Margin, of the radius: a map of cells' centres starts half a cell off the axis.
  const FieldPoint& first = map.points().front();
  const FieldPoint& last = map.points().back();
  if (first.r <= axis_share * tracker.radius && last.r >= tracker.radius && first.z <= tracker.z.low &&
      last.z >= tracker.z.high)
    return;
  throw InputError(std::format("{} does not cover the tracker: {}; it must be in {}, and hold both sides of z",
                               map.name(), extents_of(map, tracker, unit), unit.name));
}

}  // namespace

FieldGrid grid_of(const FieldMap& map, std::span<const Layer> layers, std::vector<Field<float>>& memory,
                  LengthUnit unit) {
  constexpr float overhang = 10;  // Margin, in cm: modules reach beyond their centres.
  const Envelope tracker(layers);
  require_cover(map, tracker, unit);
  const float r_step = (tracker.radius + overhang) / (FieldGrid::radii - 1);
  const float z_step = (tracker.z.high - tracker.z.low + 2 * overhang) / (FieldGrid::heights - 1);
  const float least_z = tracker.z.low - overhang;
  for (int row = 0; row < FieldGrid::radii; ++row) {
    for (int column = 0; column < FieldGrid::heights; ++column) {
      const float z = least_z + z_step * to_float(column);
      // On the axis br / r is a limit, which the next row stands for.
      const float off_axis = r_step * to_float(std::max(row, 1));
      memory.push_back({gev_per_tesla_cm * map.at(off_axis, z).br / off_axis,
                        gev_per_tesla_cm * map.at(r_step * to_float(row), z).bz});
    }
  }
  return {gev_per_tesla_cm * map.at(0, 0).bz, 1 / r_step, least_z, 1 / z_step, column_of<Place>(memory).read_only()};
}

std::optional<std::string> warning_of_size(const FieldMap& map, std::span<const Layer> layers) {
  constexpr float largest_factor = 5;  // Margin: a map in mm that covers the tracker has at least ten.
  const Envelope tracker(layers);
  const FieldPoint& last = map.points().back();
  if (last.r < largest_factor * tracker.radius ||
      last.z - map.points().front().z < largest_factor * (tracker.z.high - tracker.z.low))
    return std::nullopt;
  return std::format("{} dwarfs the tracker: {}; if the map is in mm, give it in cm", map.name(),
                     extents_of(map, tracker));
}

}  // namespace driftline::tracking
