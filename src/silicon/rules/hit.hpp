#pragma once

// From the caller's columns to hits.

#include "driftline/silicon/event.hpp"
#include "silicon/rules/hit_grid.hpp"

namespace driftline::silicon {

/// What a hit needs of its module.
struct ModuleRow {
  Vector3<float> centre;
  float min_half_u;
  float max_half_u;
  float half_v;
  float error_u;  ///< Of a lone cell, or 0 if that is not known.
  float error_v;
  LayerId layer;
  int volume;  ///< Counted from 0.
};

/// Margin, in cm: finer than any sensor.
inline constexpr float finest_error = 1e-5F;

/// `hit` must name a module.
DRIFTLINE_RULE Hit<float> hit_of(const EventView& input, InputId hit, const ModuleRow& module) {
  constexpr float shared_charge = 0.65F;  // Tuned: the centre of several cells is known better than a lone one's.
  constexpr float lone_cell = 0.9F;       // Tuned.
  const std::size_t row = hit.value;
  const bool has_size = !input.size_u.empty() && input.size_u[row] > 0 && input.size_v[row] > 0;
  const float more_u = has_size ? to_float(input.size_u[row] - 1) : -1;
  const float more_v = has_size ? to_float(input.size_v[row] - 1) : -1;
  const bool has_errors = !input.sigma_u.empty();
  const float error_u =
      has_errors ? cm_per_mm * input.sigma_u[row] : module.error_u * (more_u > 0 ? shared_charge : lone_cell);
  const float error_v =
      has_errors ? cm_per_mm * input.sigma_v[row] : module.error_v * (more_v > 0 ? shared_charge : lone_cell);
  // Adding zero makes one number of the two zeros.
  return {{cm_per_mm * input.x[row] + 0.0F, cm_per_mm * input.y[row] + 0.0F, cm_per_mm * input.z[row] + 0.0F},
          error_u * magnitude(error_u),
          error_v * magnitude(error_v),
          more_u,
          more_v,
          to_float(static_cast<int>(input.module[row]))};
}

DRIFTLINE_RULE bool is_sound(const Hit<float>& hit) {
  const Vector3<float>& at = hit.position;
  return magnitude(at.x) + magnitude(at.y) + magnitude(at.z) < furthest_hit &&
         hit.variance_u >= squared(finest_error) && hit.variance_v >= squared(finest_error) &&
         hit.variance_u + hit.variance_v < squared(furthest_hit);
}

DRIFTLINE_RULE bool is_on_sensor(const Hit<float>& hit, const ModuleRow& module, const Sensor<float>& sensor) {
  constexpr float tolerance = 0.1F;  // Margin, in cm: for misalignment.
  const Vector3<float> local = hit.position - module.centre;
  const float half_u = maximum(module.min_half_u, module.max_half_u);
  return magnitude(tracking::dot(local, tracking::cross(sensor.u, sensor.v))) < tolerance &&
         magnitude(tracking::dot(local, sensor.u)) < half_u + tolerance + 2 * square_root(hit.variance_u) &&
         magnitude(tracking::dot(local, sensor.v)) < module.half_v + tolerance + 2 * square_root(hit.variance_v);
}

DRIFTLINE_RULE Coordinates coordinates_of(const Vector3<float>& position, LayerId layer,
                                          const LayerShape<float>& shape) {
  const float radius = tracking::transverse(position);
  const float depth = shape.side == 0 ? radius : position.z;
  return {angle_of(position.x, position.y), shape.side == 0 ? position.z : radius,
          minimum(maximum(depth, shape.middle - shape.thickness), shape.middle + shape.thickness), layer};
}

/// A hit's variances in the coordinates of its layer.
struct LayerVariances {
  float turn;
  float place;
  float depth;
};

DRIFTLINE_RULE LayerVariances variances_of(const Hit<float>& hit, const Sensor<float>& sensor,
                                           const LayerShape<float>& shape) {
  const Vector3<float>& at = hit.position;
  const float per_square = 1 / (squared(at.x) + squared(at.y) + squared(finest_error));
  const auto along = [&](const Vector3<float>& axis) {
    return squared(tracking::dot(axis, sensor.u)) * hit.variance_u +
           squared(tracking::dot(axis, sensor.v)) * hit.variance_v;
  };
  const float radial = along({at.x, at.y, 0}) * per_square;
  const float axial = along({0, 0, 1});
  return {along({-at.y, at.x, 0}) * per_square, shape.side == 0 ? axial : radial, shape.side == 0 ? radial : axial};
}

/// A hit before it has its id.
struct UnsortedHit {
  Hit<float> hit;
  Coordinates coordinates;
  InputId input;
};

/// By layer, row and place, which is also the order of the grid's cells, and then by all else that is known of them.
struct HitOrder {
  static constexpr int bits = 64;

  Column<LayerId, const LayerCells> layers;

  [[nodiscard]] DRIFTLINE_RULE std::uint64_t key(const UnsortedHit& own) const {
    const Coordinates& at = own.coordinates;
    const auto row =
        static_cast<std::uint64_t>(at.layer.value) * LayerCells::rows + LayerCells::row_of(at.phi) % LayerCells::rows;
    return (row << LayerCells::step_bits | static_cast<std::uint32_t>(layers[at.layer].step_of(at.place))) << 32;
  }
  DRIFTLINE_RULE static bool precedes(const UnsortedHit& a, const UnsortedHit& b) {
    constexpr int fields = sizeof(Hit<float>) / sizeof(float);
    const auto first = std::bit_cast<std::array<float, fields>>(a.hit);
    const auto second = std::bit_cast<std::array<float, fields>>(b.hit);
    for (int field = 0; field < fields; ++field) {
      if (first[field] != second[field]) return first[field] < second[field];
    }
    return a.input < b.input;
  }
};

/// The logarithm of the density of `count` hits in one bin of a layer's Occupancy.
DRIFTLINE_RULE float log_density_of(std::uint32_t count, int bin, const LayerShape<float>& shape) {
  constexpr float unseen_hits = 2;  // Margin: an empty bin is not an empty stretch.
  const float length = (shape.high - shape.low) / Occupancy::bins;
  const float radius = shape.side == 0 ? shape.middle : shape.low + (to_float(bin) + 0.5F) * length;
  return logarithm((static_cast<float>(count) + unseen_hits) / (2 * pi * radius * length));
}

}  // namespace driftline::silicon
