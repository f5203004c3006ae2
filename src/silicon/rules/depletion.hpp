#pragma once

// How long a cluster is for a given slope depends on the depth that collects charge, which a table of modules does not
// give reliably: TrackML's has half the thickness of its disks. So each event's first tracks measure it, for each
// volume, as a factor on the stated thickness. The sums are integers, and so do not depend on their order.

#include "silicon/rules/residual.hpp"

namespace driftline::silicon {

using VolumeId = Index<struct VolumeTag>;

/// For a straight line through the origin, from the cells that the thickness implies to those that are seen.
struct DepletionSums {
  static constexpr float per_unit = 1024;

  std::uint64_t squares;
  std::uint64_t products;

  /// 0 if too little was seen to tell.
  [[nodiscard]] DRIFTLINE_RULE float factor() const {
    constexpr float least_squares = 4;  // Derived: with half a cell of spread, that gives the factor to 0.25.
    const auto weight = static_cast<float>(squares);
    return weight < least_squares * per_unit ? 0 : static_cast<float>(products) / weight;
  }
};

/// Of one of a stiff track's hits. `sensor` has the cells per slope of its stated thickness.
DRIFTLINE_RULE DepletionSums depletion_of(const Hit<float>& hit, const Sensor<float>& sensor,
                                          const Vector3<float>& direction) {
  constexpr float most_cells = 8;  // Margin: longer clusters are often cut short by the sensor's edge.
  const float per_depth = 1 / tracking::dot(direction, tracking::cross(sensor.u, sensor.v));
  const float u = magnitude(tracking::dot(direction, sensor.u) * per_depth) * sensor.cells_per_slope_u;
  const float v = magnitude(tracking::dot(direction, sensor.v) * per_depth) * sensor.cells_per_slope_v;
  if (hit.more_cells_u < 0 || !(u + v < most_cells)) return {};
  const float product = u * minimum(hit.more_cells_u, 3 * u + 1) + v * minimum(hit.more_cells_v, 3 * v + 1);
  return {static_cast<std::uint64_t>(DepletionSums::per_unit * (u * u + v * v)),
          static_cast<std::uint64_t>(DepletionSums::per_unit * product)};
}

/// The direction of a track at its hit number `place`, from a chord to the next layer or the one before.
DRIFTLINE_RULE Vector3<float> direction_at(const EventColumns& event, const Candidate& track, int place) {
  const HitList& hits = track.hits;
  const int sense = event.layer_of(hits.ids[place]) == event.layer_of(hits.ids[0]) ? 1 : -1;
  int other = place;
  while (event.layer_of(hits.ids[other]) == event.layer_of(hits.ids[place])) other += sense;
  const Vector3<float> step = event.hits[hits.ids[other]].position - event.hits[hits.ids[place]].position;
  const float turn = -0.5F * to_float(sense) * track.outer.helix.curvature * tracking::transverse(step);
  return {step.x - turn * step.y, step.y + turn * step.x, step.z};
}

DRIFTLINE_RULE Sensor<float> scaled(const Sensor<float>& sensor, float factor) {
  return {sensor.u, sensor.v, factor * sensor.cells_per_slope_u, factor * sensor.cells_per_slope_v};
}

}  // namespace driftline::silicon
