#include "sim/tracker/sensors.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sim/random.hpp"

namespace driftline::sim::tracker {
namespace {

constexpr double most_cubes_per_axis = 128;
/// In radians. Only a grazing helix can then cross a plane twice in one step.
constexpr double largest_turn = 0.6;
constexpr double tolerance = least_path / 100;

/// Half the sides of the box around a sensor.
Vector reach_of(const SensorPlane& plane) {
  const auto reach = [&](double across, double along) {
    return (std::abs(across) * plane.width + std::abs(along) * plane.length) / 2;
  };
  return {reach(plane.across.x, plane.along.x), reach(plane.across.y, plane.along.y),
          reach(plane.across.z, plane.along.z)};
}

/// Within the sensor's plane; negative inside.
double distance_outside(const SensorPlane& plane, const Vector& position) {
  const Vector offset = position - plane.centre;
  return std::max(std::abs(dot(offset, plane.across)) - plane.width / 2,
                  std::abs(dot(offset, plane.along)) - plane.length / 2);
}

struct Step {
  double from;
  double to;
  Vector start;
  Vector end;
};

std::optional<double> path_to(const SensorPlane& plane, const Helix& helix, const Step& step) {
  const double before = dot(step.start - plane.centre, plane.normal);
  const double after = dot(step.end - plane.centre, plane.normal);
  if ((before < 0) == (after < 0)) return std::nullopt;
  // The helix stays within a step of its start, which rules out most sensors without any trigonometry.
  if (distance_outside(plane, step.start) > step.to - step.from) return std::nullopt;
  double path = step.from + (step.to - step.from) * before / (before - after);
  for (int round = 0; round < 8; ++round) {
    const Vector position = helix.position(path);
    const double correction = dot(position - plane.centre, plane.normal) / dot(helix.direction(path), plane.normal);
    const double outside = distance_outside(plane, position);
    if (std::abs(correction) < tolerance) return outside <= 0 ? std::optional(path) : std::nullopt;
    if (outside > 2 * std::abs(correction)) break;
    path = std::clamp(path - correction, step.from, step.to);
  }
  return std::nullopt;
}

std::vector<SensorPlane> planes_of(const lst::Geometry& geometry, const LstSettings& settings) {
  std::vector<SensorPlane> planes;
  for (const lst::Module& module : geometry.modules()) {
    const Vector across = Vector::from(module.across);
    const Vector along = Vector::from(module.along);
    const Vector normal = cross(across, along).unit();
    Random random{settings.seed, module.id, 0};
    const Vector misplacement = settings.misalignment * Vector{random.normal(), random.normal(), random.normal()};
    const bool dead = random.chance(settings.dead_modules);
    for (const int side : {0, 1}) {
      const Vector centre = Vector::from(module.centre) + misplacement + (side - 0.5) * module.gap * normal;
      planes.push_back(
          {centre, normal, across, along, module.width, module.length, module.sensors[side], misplacement, dead});
    }
  }
  return planes;
}

}  // namespace

SensorGrid::SensorGrid(const lst::Geometry& geometry, const LstSettings& settings)
    : SensorGrid(planes_of(geometry, settings)) {}

SensorGrid::SensorGrid(std::vector<SensorPlane> planes) : planes_(std::move(planes)) {
  double summed_sizes = 0;
  for (const SensorPlane& plane : planes_) {
    const Vector reach = reach_of(plane);
    radius_ = std::max(radius_, plane.centre.transverse() + reach.transverse());
    half_length_ = std::max(half_length_, std::abs(plane.centre.z) + reach.z + least_path);
    summed_sizes += reach.norm();
  }
  // Cubes grow with the tracker and with its sensors, which bounds the memory for any geometry.
  const double typical_size = summed_sizes / std::max(1.0, static_cast<double>(planes_.size()));
  side_ = std::max({side_, typical_size / 2, 2 * std::max(radius_, half_length_) / most_cubes_per_axis});
  const auto count = [&](double half_extent) { return static_cast<int>(2 * half_extent / side_) + 1; };
  counts_ = {count(radius_), count(radius_), count(half_length_)};

  offsets_.resize(static_cast<std::size_t>(counts_[0]) * counts_[1] * counts_[2] + 1);
  for (const SensorPlane& plane : planes_) {
    for (const std::size_t cube : cubes_near(plane)) ++offsets_[cube];
  }
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  listed_.resize(offsets_.back());
  for (std::uint32_t plane = 0; plane < planes_.size(); ++plane) {
    for (const std::size_t cube : cubes_near(planes_[plane])) listed_[--offsets_[cube]] = plane;
  }
}

SensorGrid::Cube SensorGrid::cube_at(const Vector& position) const {
  const auto slot = [&](double distance, int count) {
    return static_cast<int>(std::clamp(distance / side_, 0.0, count - 1.0));
  };
  return {slot(position.x + radius_, counts_[0]), slot(position.y + radius_, counts_[1]),
          slot(position.z + half_length_, counts_[2])};
}

std::size_t SensorGrid::index_of(const Cube& cube) const {
  return (static_cast<std::size_t>(cube[0]) * counts_[1] + cube[1]) * counts_[2] + cube[2];
}

std::vector<std::size_t> SensorGrid::cubes_near(const SensorPlane& plane) const {
  const Vector reach = reach_of(plane) + side_ / 2 * Vector{1, 1, 1};
  const Cube low = cube_at(plane.centre - reach);
  const Cube high = cube_at(plane.centre + reach);
  const Vector& normal = plane.normal;
  const double depth = side_ / 2 * (1 + std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z));
  const Vector from_corner = plane.centre + Vector{radius_, radius_, half_length_};
  std::vector<std::size_t> cubes;
  for (int x = low[0]; x <= high[0]; ++x) {
    for (int y = low[1]; y <= high[1]; ++y) {
      for (int z = low[2]; z <= high[2]; ++z) {
        const Vector offset = side_ * Vector{x + 0.5, y + 0.5, z + 0.5} - from_corner;
        if (std::abs(dot(offset, normal)) <= depth) cubes.push_back(index_of({x, y, z}));
      }
    }
  }
  return cubes;
}

std::optional<SensorCrossing> SensorGrid::next_crossing(const Helix& helix, double longest_path) const {
  const double stride = side_ / std::max(1.0, side_ * std::abs(helix.turn_rate()) / largest_turn);
  Step step{.to = least_path, .end = helix.position(least_path)};
  while (step.to < longest_path && step.end.transverse() <= radius_ && std::abs(step.end.z) <= half_length_) {
    const double to = std::min(step.to + stride, longest_path);
    step = {step.to, to, step.end, helix.position(to)};
    const std::size_t cube = index_of(cube_at(0.5 * (step.start + step.end)));
    std::optional<SensorCrossing> first;
    for (std::size_t entry = offsets_[cube]; entry < offsets_[cube + 1]; ++entry) {
      const std::optional<double> path = path_to(planes_[listed_[entry]], helix, step);
      if (path && (!first || *path < first->path)) first = {*path, listed_[entry]};
    }
    if (first) return first;
  }
  return std::nullopt;
}

}  // namespace driftline::sim::tracker
