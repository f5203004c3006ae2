#include "sim/tracker/inner_tracker.hpp"

#include <array>

namespace driftline::sim::tracker {
namespace {

constexpr double layer_thickness = 0.02;
constexpr double outer_radius = 15;
constexpr double disk_inner_radius = 3;

struct Cylinder {
  double radius;
  double half_length;
  double thickness;
  int layer;
};

constexpr std::array<Cylinder, 6> cylinders{{{2.2, 300, 0.0023, -1},
                                             {3, 22, layer_thickness, 0},
                                             {6, 22, layer_thickness, 1},
                                             {10.5, 22, layer_thickness, 2},
                                             {14.6, 22, layer_thickness, 3},
                                             {outer_radius, 300, 0.015, -1}}};
constexpr int barrel_layers = 4;
constexpr std::array<double, 11> disk_distances{23, 30, 39, 50, 65, 84, 108, 138, 175, 215, 260};

std::optional<InnerCrossing> next_cylinder(const Helix& helix) {
  const double start = helix.position(0).transverse();
  for (const Cylinder& cylinder : cylinders) {
    if (cylinder.radius < start) continue;
    const std::optional<double> path = helix.path_to_radius(cylinder.radius);
    if (!path) continue;
    const Vector position = helix.position(*path);
    if (std::abs(position.z) <= cylinder.half_length)
      return {{*path, cylinder.layer, Vector{position.x, position.y, 0}.unit(), cylinder.thickness}};
  }
  return std::nullopt;
}

std::optional<InnerCrossing> next_disk(const Helix& helix) {
  const double side = std::copysign(1, helix.direction(0).z);
  for (int disk = 0; disk < std::ssize(disk_distances); ++disk) {
    const std::optional<double> path = helix.path_to_z(side * disk_distances[disk]);
    if (!path) continue;
    const double radius = helix.position(*path).transverse();
    if (radius > outer_radius) break;
    if (radius >= disk_inner_radius)
      return {{*path, barrel_layers + 2 * disk + (side > 0 ? 1 : 0), {0, 0, 1}, layer_thickness}};
  }
  return std::nullopt;
}

}  // namespace

std::optional<InnerCrossing> next_inner_crossing(const Helix& helix) {
  // What curls back in is too soft to seed a track, so it passes unseen.
  if (helix.position(0).transverse() > outer_radius - least_path) return std::nullopt;
  const std::optional<InnerCrossing> cylinder = next_cylinder(helix);
  const std::optional<InnerCrossing> disk = next_disk(helix);
  return disk && (!cylinder || disk->path < cylinder->path) ? disk : cylinder;
}

}  // namespace driftline::sim::tracker
