#include "sim/silicon/readout.hpp"

#include <algorithm>

#include "sim/tracker/cell_axis.hpp"

namespace driftline::sim::silicon_toy {
namespace {

/// Bounds the cluster of a track that runs within the sensor.
constexpr double least_incidence = 0.02;

tracker::CellAxis columns_of(const silicon::Module& module) {
  return {2 * std::max(module.min_half_u, module.max_half_u), module.pitch_u};
}
tracker::CellAxis rows_of(const silicon::Module& module) { return {2 * module.half_v, module.pitch_v}; }

double half_u_at(const silicon::Module& module, double v) {
  return module.min_half_u + (module.max_half_u - module.min_half_u) * (v / module.half_v + 1) / 2;
}

std::uint16_t cells_from(int first, int last) {
  return static_cast<std::uint16_t>(std::min(last - first + 1, UINT16_MAX));
}

}  // namespace

bool covers(const silicon::Module& module, const Vector& position) {
  const Vector offset = position - Vector::from(module.centre);
  const double v = dot(offset, Vector::from(module.v));
  return std::abs(v) <= module.half_v && std::abs(dot(offset, Vector::from(module.u))) <= half_u_at(module, v);
}

Cluster cluster_at(const silicon::Geometry& geometry, std::uint32_t module, const Vector& position,
                   const Vector& direction) {
  const silicon::Module& sensor = geometry.modules()[module];
  const Vector u_axis = Vector::from(sensor.u);
  const Vector v_axis = Vector::from(sensor.v);
  const Vector offset = position - Vector::from(sensor.centre);
  const double incidence = std::max(least_incidence, std::abs(dot(direction, cross(u_axis, v_axis))));
  const Vector half_path = sensor.thickness / 2 / incidence * direction;
  const double u = dot(offset, u_axis);
  const double v = dot(offset, v_axis);
  const double reach_u = std::abs(dot(half_path, u_axis));
  const double reach_v = std::abs(dot(half_path, v_axis));
  const tracker::CellAxis columns = columns_of(sensor);
  const tracker::CellAxis rows = rows_of(sensor);
  return {module, columns.cell_at(u - reach_u), rows.cell_at(v - reach_v), columns.cell_at(u + reach_u),
          rows.cell_at(v + reach_v)};
}

void add_noise(const silicon::Geometry& geometry, double per_module, std::vector<Cluster>& clusters, Random& random) {
  if (per_module == 0) return;
  const std::span<const silicon::Module> modules = geometry.modules();
  // Exponential gaps make the number on each module Poissonian.
  double place = random.exponential() / per_module;
  while (place < static_cast<double>(modules.size())) {
    const auto module = static_cast<std::uint32_t>(place);
    const silicon::Module& sensor = modules[module];
    const double v = sensor.half_v * random.uniform(-1, 1);
    const int column = columns_of(sensor).cell_at(half_u_at(sensor, v) * random.uniform(-1, 1));
    const int row = rows_of(sensor).cell_at(v);
    clusters.push_back({module, column, row, column, row});
    place += random.exponential() / per_module;
  }
}

void read_out(const silicon::Geometry& geometry, std::vector<Cluster> clusters, SiliconEvent& event) {
  // So that a hit's place says nothing about its particle.
  std::ranges::sort(clusters);
  double total_weight = 0;
  for (const Cluster& cluster : clusters) total_weight += cluster.weight;
  for (const Cluster& cluster : clusters) {
    const silicon::Module& sensor = geometry.modules()[cluster.module];
    const double u = columns_of(sensor).centre_of(cluster.first_u, cluster.last_u);
    const double v = rows_of(sensor).centre_of(cluster.first_v, cluster.last_v);
    const auto [x, y, z] =
        (Vector::from(sensor.centre) + u * Vector::from(sensor.u) + v * Vector::from(sensor.v)).rounded();
    event.hits.x.push_back(x);
    event.hits.y.push_back(y);
    event.hits.z.push_back(z);
    event.hits.module.push_back(cluster.module);
    event.hits.size_u.push_back(cells_from(cluster.first_u, cluster.last_u));
    event.hits.size_v.push_back(cells_from(cluster.first_v, cluster.last_v));
    event.particle_id.push_back(cluster.particle_id);
    event.weight.push_back(total_weight > 0 ? cluster.weight / total_weight : 0);
  }
}

}  // namespace driftline::sim::silicon_toy
