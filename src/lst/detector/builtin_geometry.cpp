#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "driftline/lst/geometry.hpp"
#include "lst/detector/module_design.hpp"

// Each layer is laid out for z >= 0 and mirrored. A ring goes as far from the one before as it can without leaving a
// crack: every straight line from the luminous region must cross both sensors of a module.

namespace driftline::lst {
namespace {

constexpr double luminous_half_length = 7;
constexpr double spare_length = 0.05;  // At each end of a module.

/// Rings of a barrel layer, up to those centred at `last_z`.
struct BarrelSection {
  int layer;
  ModuleDesign design;
  int rods;
  double radius;
  double tilt_degrees;
  double gap;
  double last_z;
};

constexpr std::array<BarrelSection, 14> barrel{{
    {1, pixel_strip, 18, 23.0, 0, 0.26, 14},
    {1, pixel_strip, 18, 24.8, 47, 0.26, 30},
    {1, pixel_strip, 18, 24.5, 60, 0.40, 58},
    {1, pixel_strip, 18, 24.5, 72, 0.40, 124},
    {2, pixel_strip, 26, 35.8, 0, 0.16, 24},
    {2, pixel_strip, 26, 37.3, 40, 0.26, 41},
    {2, pixel_strip, 26, 37.0, 55, 0.26, 69},
    {2, pixel_strip, 26, 36.9, 68, 0.40, 124},
    {3, pixel_strip, 36, 51.0, 0, 0.16, 33},
    {3, pixel_strip, 36, 52.5, 44, 0.26, 70},
    {3, pixel_strip, 36, 52.3, 60, 0.26, 124},
    {4, two_strip, 48, 68.7, 0, 0.18, 120},
    {5, two_strip, 60, 86.0, 0, 0.18, 120},
    {6, two_strip, 76, 108.3, 0, 0.18, 120},
}};

struct Disk {
  int layer;
  double z;
  double last_radius;  ///< No ring is centred inside it.
};

constexpr std::array<Disk, 5> disks{{{7, 131, 23}, {8, 155, 23}, {9, 185, 32}, {10, 222, 32}, {11, 265, 32}}};
constexpr double disk_first_radius = 102.3;
constexpr double disk_two_strip_radius = 69;  // A ring that follows one centred inside this has macro-pixels.

struct Ring {
  ModuleDesign design;
  int modules;
  double radius;
  double z;
  double tilt;
  double gap;
  double stagger;  ///< Neighbours in phi lie this far behind and before the ring, so that they can overlap.

  /// `shift` is along the normal, from the module's centre.
  [[nodiscard]] Mount mount(int index, double shift = 0) const {
    const double offset = shift + (index % 2 == 0 ? -stagger : stagger);
    return {radius + offset * std::cos(tilt), 2 * std::numbers::pi * index / modules, z + offset * std::sin(tilt),
            tilt};
  }

  /// The dz/dr at which lines from `vertex` reach the central (-1) or forward (+1) end of what both sensors cover.
  [[nodiscard]] double slope_at_end(int end, int index, double vertex) const {
    const double reach = end * (design.length / 2 - spare_length);
    const auto slope = [&](const Mount& sensor) {
      return (sensor.z + reach * std::cos(tilt) - vertex) / (sensor.radius - reach * std::sin(tilt));
    };
    const double behind = slope(mount(index, -gap / 2));
    const double before = slope(mount(index, gap / 2));
    return end > 0 ? std::min(behind, before) : std::max(behind, before);
  }
};

bool overlap(const Ring& last, const Ring& next) {
  // Unless the modules line up in rods, any two can be neighbours, and a straight edge reaches less far at its corners.
  const bool in_rods = last.modules == next.modules;
  const double corner = in_rods ? 1 : std::cos(std::numbers::pi / last.modules);
  for (const double vertex : {-luminous_half_length, luminous_half_length}) {
    for (const auto& [from, to] : {std::pair{0, 0}, {1, 1}, {0, 1}, {1, 0}}) {
      if (in_rods && from != to) continue;
      if (next.slope_at_end(-1, to, vertex) > corner * last.slope_at_end(1, from, vertex)) return false;
    }
  }
  return true;
}

/// Of the rings `ring_at(step)`, the one with the longest step that still overlaps `last`.
template <class RingAt>
Ring next_ring(const Ring& last, RingAt ring_at) {
  double step = 0;
  for (int bit = 4; bit >= -8; --bit) {
    const double longer = step + std::ldexp(1, bit);
    if (overlap(last, ring_at(longer))) step = longer;
  }
  return ring_at(step);
}

void extend_barrel(std::vector<Ring>& rings, const BarrelSection& section) {
  const bool flat = section.tilt_degrees == 0;
  const auto ring_at = [&](double z) {
    const double lift = rings.size() % 2 == 0 ? -0.3 : 0.3;  // Flat neighbours in z would collide.
    return Ring{section.design, section.rods,    section.radius + (flat ? lift : 0), z, section.tilt_degrees * degree,
                section.gap,    flat ? 1.2 : 0.7};
  };
  if (rings.empty()) rings.push_back(ring_at(0));
  while (true) {
    const Ring next = next_ring(rings.back(), [&](double step) { return ring_at(rings.back().z + step); });
    if (next.z > section.last_z) return;
    rings.push_back(next);
  }
}

std::vector<Ring> rings_of(const Disk& disk) {
  std::vector<Ring> rings;
  const auto ring_at = [&](double radius) {
    const bool outer = rings.empty() || rings.back().radius > disk_two_strip_radius;
    const ModuleDesign design = outer ? two_strip : pixel_strip;
    const double needed = std::numbers::pi / std::atan2(design.width / 2 - spare_length, radius + design.length / 2);
    const int modules = 4 * static_cast<int>(std::ceil(needed / 4));
    const double z = disk.z + (rings.size() % 2 == 0 ? -1.5 : 1.5);
    return Ring{design, modules, radius, z, 90 * degree, outer ? 0.18 : 0.40, 0.75};
  };
  for (Ring next = ring_at(disk_first_radius); next.radius >= disk.last_radius;) {
    rings.push_back(next);
    // The floor keeps the search on this side of the beam.
    next = next_ring(next, [&](double step) { return ring_at(std::max(rings.back().radius - step, 10.0)); });
  }
  return rings;
}

/// In decimal an id reads: layer, ring (two digits, 50 in the middle), module (three digits), sensor (0 for both).
void add_layer(std::vector<Module>& modules, int layer, const std::vector<Ring>& rings) {
  int number = rings.front().z == 0 ? 0 : 1;
  for (const Ring& ring : rings) {
    for (const int side : {1, -1}) {
      if (number == 0 && side < 0) continue;
      for (int index = 0; index < ring.modules; ++index) {
        Mount mount = ring.mount(index);
        mount.z *= side;
        mount.tilt *= side;
        const int id = ((layer * 100 + 50 + side * number) * 1000 + index) * 10;
        modules.push_back(mounted_module(id, layer, ring.design, ring.gap, mount));
      }
    }
    ++number;
  }
}

}  // namespace

Geometry Geometry::builtin() {
  std::vector<Module> modules;
  for (int layer = 1; layer <= barrel.back().layer; ++layer) {
    std::vector<Ring> rings;
    for (const BarrelSection& section : barrel) {
      if (section.layer == layer) extend_barrel(rings, section);
    }
    add_layer(modules, layer, rings);
  }
  for (const Disk& disk : disks) add_layer(modules, disk.layer, rings_of(disk));
  return Geometry(std::move(modules));
}

}  // namespace driftline::lst
