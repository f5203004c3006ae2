#include "sim/tracker/readout.hpp"

#include <algorithm>

#include "sim/tracker/cell_axis.hpp"

namespace driftline::sim::tracker {
namespace {

/// Less than a sensor's thickness, as a strip that is only clipped stays below threshold.
constexpr double active_depth = 0.02;
constexpr double steepest_slope = 4;

CellAxis strips_of(const SensorPlane& sensor) { return {sensor.width, sensor.cells.pitch}; }
CellAxis rows_of(const SensorPlane& sensor) { return {sensor.length, sensor.cells.cell_length}; }

bool touches(const Deposit& cluster, const Deposit& next) {
  return next.plane == cluster.plane && next.row == cluster.row && next.first_strip <= cluster.last_strip + 1;
}

void add_hit(const SensorPlane& sensor, const Deposit& cluster, lst::Event& event) {
  const double across = strips_of(sensor).centre_of(cluster.first_strip, cluster.last_strip);
  const auto [x, y, z] =
      (sensor.point(across, rows_of(sensor).centre_of(cluster.row, cluster.row)) - sensor.misplacement).rounded();
  event.sensor.push_back(sensor.cells.id);
  event.x.push_back(x);
  event.y.push_back(y);
  event.z.push_back(z);
  event.cluster_size.push_back(
      static_cast<std::uint16_t>(std::min(cluster.last_strip - cluster.first_strip + 1, UINT16_MAX)));
}

}  // namespace

Deposit deposit_at(const SensorGrid& sensors, std::uint32_t plane, const Vector& position, const Vector& direction,
                   std::int32_t particle) {
  const SensorPlane& sensor = sensors[plane];
  const Vector offset = position - sensor.centre;
  const double across = dot(offset, sensor.across);
  const double slope = std::abs(dot(direction, sensor.across) / dot(direction, sensor.normal));
  const double spread = active_depth / 2 * std::min(steepest_slope, slope);
  const CellAxis strips = strips_of(sensor);
  return {plane, rows_of(sensor).cell_at(dot(offset, sensor.along)), strips.cell_at(across - spread),
          strips.cell_at(across + spread), particle};
}

void read_out(const SensorGrid& sensors, std::vector<Deposit> deposits, truth::LabelledEvent& event) {
  std::erase_if(deposits, [&](const Deposit& deposit) { return sensors[deposit.plane].dead; });
  std::ranges::sort(deposits);
  truth::HitParticles& truth = event.truth.outer_hits;
  for (auto next = deposits.begin(); next != deposits.end();) {
    Deposit cluster = *next;
    for (; next != deposits.end() && touches(cluster, *next); ++next) {
      cluster.last_strip = std::max(cluster.last_strip, next->last_strip);
      const auto known = std::span(truth.particles).subspan(truth.offsets.back());
      if (next->particle != no_truth && std::ranges::count(known, next->particle) == 0)
        truth.particles.push_back(next->particle);
    }
    truth.offsets.push_back(static_cast<std::int32_t>(truth.particles.size()));
    add_hit(sensors[cluster.plane], cluster, event.event);
  }
}

}  // namespace driftline::sim::tracker
