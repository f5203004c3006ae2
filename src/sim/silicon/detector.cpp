// The toy's detector. Lengths are in mm.

#include <utility>

#include "driftline/sim/silicon/simulation.hpp"
#include "sim/tracker/helix.hpp"

namespace driftline::sim {
namespace {

using tracker::Vector;

struct SensorKind {
  double half_u;  ///< A disk's trapezoids are about this size.
  double half_v;
  float thickness;
  float pitch_u;
  float pitch_v;
  float material;
  double stagger;  ///< Neighbours in phi lie this far before and behind their layer, so that they can overlap.
};

constexpr SensorKind pixels{10, 20, 0.15F, 0.04F, 0.08F, 0.012F, 0.8};
constexpr SensorKind short_strips{35, 45, 0.25F, 0.09F, 1.5F, 0.018F, 2};
constexpr SensorKind long_strips{50, 60, 0.3F, 0.1F, 6, 0.024F, 3};

/// A module is this much larger than its share of the layer.
constexpr double overlap = 1.1;
/// Of an inclined module's normal from the radial direction, in radians.
constexpr double inclination = 0.95;

/// Adds one layer's modules to a list, a ring at a time.
class LayerBuilder {
 public:
  LayerBuilder(std::uint32_t volume, std::uint32_t layer, const SensorKind& kind, std::vector<silicon::Module>& modules)
      : volume_(volume), layer_(layer), kind_(kind), modules_(&modules) {}

  /// Flat out to one distance from z = 0, and from there inclined towards the collisions out to another.
  void add_barrel(double radius, double flat_end, double end) {
    const double length = 2 * kind_.half_v;
    const auto rings = static_cast<int>(std::lround(2 * flat_end / length));
    for (int ring = 0; ring < rings; ++ring)
      add_ring(radius, (ring + 0.5 - rings / 2.0) * length, 0, kind_.half_v, false);
    for (double covered = rings * kind_.half_v; covered < end;) {
      // The stretch of the cylinder that a ring hides from the origin.
      const double shadow = length * (std::cos(inclination) + std::sin(inclination) * covered / radius) / overlap;
      for (const int side : {-1, 1})
        add_ring(radius, side * (covered + shadow / 2), side * inclination, kind_.half_v, false);
      covered += shadow;
    }
  }

  void add_disk(double z, double inner, double outer) {
    const auto rings = static_cast<int>(std::lround((outer - inner) / (2 * kind_.half_v)));
    const double depth = (outer - inner) / rings;
    for (int ring = 0; ring < rings; ++ring) {
      const double offset = (ring % 2 == 0 ? 2 : -2) * kind_.stagger;
      add_ring(inner + (ring + 0.5) * depth, z + offset, -tracker::full_turn / 4, overlap * depth / 2, true);
    }
  }

 private:
  /// The tilt turns v from +z towards the beam line.
  void add_ring(double radius, double z, double tilt, double half_v, bool trapezoids) {
    // An even number, as they alternate in depth.
    const int count = 2 * static_cast<int>(std::ceil(overlap * tracker::full_turn * radius / (4 * kind_.half_u)));
    const auto half_u_at = [&](double v) {
      return static_cast<float>(trapezoids ? overlap * (radius + v) * std::tan(tracker::full_turn / count / 2)
                                           : kind_.half_u);
    };
    for (int slot = 0; slot < count; ++slot) {
      const Vector outward = Vector::from_pt_eta_phi(1, 0, (slot + 0.25) * tracker::full_turn / count);
      const Vector u{-outward.y, outward.x, 0};
      const Vector v = Vector{0, 0, std::cos(tilt)} - std::sin(tilt) * outward;
      const Vector centre = radius * outward + Vector{0, 0, z} + (slot % 2 == 0 ? 1 : -1) * kind_.stagger * cross(u, v);
      modules_->push_back({volume_, layer_, ++added_, centre.rounded(), u.rounded(), v.rounded(), half_u_at(-half_v),
                           half_u_at(half_v), static_cast<float>(half_v), kind_.thickness, kind_.pitch_u, kind_.pitch_v,
                           kind_.material});
    }
  }

  std::uint32_t volume_;
  std::uint32_t layer_;
  SensorKind kind_;
  std::vector<silicon::Module>* modules_;
  std::uint32_t added_ = 0;
};

}  // namespace

silicon::Geometry toy_silicon_geometry() {
  std::vector<silicon::Module> modules;
  LayerBuilder(1, 1, pixels, modules).add_barrel(42, 380, 380);
  LayerBuilder(1, 2, pixels, modules).add_barrel(88, 380, 380);
  LayerBuilder(1, 3, pixels, modules).add_barrel(145, 160, 360);
  LayerBuilder(1, 4, pixels, modules).add_barrel(210, 220, 360);
  LayerBuilder(4, 1, short_strips, modules).add_barrel(315, 900, 900);
  LayerBuilder(4, 2, short_strips, modules).add_barrel(445, 900, 900);
  LayerBuilder(4, 3, long_strips, modules).add_barrel(610, 900, 900);
  LayerBuilder(4, 4, long_strips, modules).add_barrel(810, 900, 900);
  for (const int side : {-1, 1}) {
    std::uint32_t layer = 0;
    for (const double z : {470, 590, 740, 930, 1170, 1470, 1850})
      LayerBuilder(side < 0 ? 2 : 3, ++layer, pixels, modules).add_disk(side * z, 40, 230);
    layer = 0;
    for (const double z : {1020, 1290, 1630, 2050, 2400})
      LayerBuilder(side < 0 ? 5 : 6, ++layer, short_strips, modules).add_disk(side * z, 260, 830);
  }
  return silicon::Geometry(std::move(modules), "the toy detector");
}

}  // namespace driftline::sim
