#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "driftline/lst/geometry.hpp"

// What the built-in tracker and CMS's have in common: two designs of module, mounted in rings around the beam.

namespace driftline::lst {

inline constexpr double degree = std::numbers::pi / 180;

struct ModuleDesign {
  double width;
  double length;
  int cells_across;
  std::array<int, 2> cells_along;  ///< In sensors 1 and 2.
};

inline constexpr ModuleDesign pixel_strip{9.6, 4.6944, 960, {32, 2}};
inline constexpr ModuleDesign two_strip{9.144, 10.05, 1016, {2, 2}};

/// A position and orientation in which the strips lie in a plane with the beam line.
struct Mount {
  double radius;
  double phi;
  double z;
  double tilt;  ///< Of the normal, from radially outwards towards +z: 0 in a flat barrel, +-90 degrees in a disk.
};

template <class To, class From>
Vector3<To> converted(const Vector3<From>& vector) {
  return {static_cast<To>(vector.x), static_cast<To>(vector.y), static_cast<To>(vector.z)};
}

/// Sensor 1 has the id `id + 1` and lies behind the centre; sensor 2, `id + 2`, lies before it.
inline Module mounted_module(std::uint32_t id, int layer, const ModuleDesign& design, double gap, const Mount& mount) {
  const double cos_phi = std::cos(mount.phi);
  const double sin_phi = std::sin(mount.phi);
  const double sin_tilt = std::sin(mount.tilt);
  const double cos_tilt = std::sin(90 * degree - std::abs(mount.tilt));  // Exactly 0 in a disk, unlike the cosine.
  const auto sensor = [&](std::uint32_t index) {
    return Sensor{id + 1 + index, static_cast<float>(design.width / design.cells_across),
                  static_cast<float>(design.length / design.cells_along.at(index))};
  };
  return {.id = id,
          .layer = layer,
          .centre = converted<float, double>({mount.radius * cos_phi, mount.radius * sin_phi, mount.z}),
          .across = converted<float, double>({-sin_phi, cos_phi, 0}),
          .along = converted<float, double>({-sin_tilt * cos_phi, -sin_tilt * sin_phi, cos_tilt}),
          .width = static_cast<float>(design.width),
          .length = static_cast<float>(design.length),
          .gap = static_cast<float>(gap),
          .sensors = {sensor(0), sensor(1)}};
}

}  // namespace driftline::lst
