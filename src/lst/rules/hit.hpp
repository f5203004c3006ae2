#pragma once

// A hit is a point in its sensor, with the error of a uniform cell. Two hits in one module also give the track's slope
// across the strips. docs/lst-derivations.md#measurements

#include "lst/rules/event_columns.hpp"

namespace driftline::lst {

/// From the centre of the module's anchor sensor.
struct LocalPosition {
  float across;
  float along;
  float depth;
};

DRIFTLINE_RULE LocalPosition local_position_of(const Vector3<float>& hit, const ModuleFrame& frame) {
  const Vector3<float> offset = hit - frame.centre;
  return {dot(offset, frame.across), dot(offset, frame.along), dot(offset, frame.normal)};
}

/// How far it lies from a sensor that is `depth` along the normal: out of its plane, or beyond an edge.
DRIFTLINE_RULE float distance_from(float depth, const LocalPosition& hit, const ModuleFrame& frame) {
  return maximum(magnitude(hit.depth - depth),
                 maximum(magnitude(hit.across) - frame.half_width, magnitude(hit.along) - frame.half_length));
}

DRIFTLINE_RULE float depth_of(SensorId sensor, const ModuleFrame& frame) {
  return sensor == anchors_of(module_of(sensor)) ? 0 : frame.step;
}

enum class Placement : std::uint8_t { on_sensor, off_sensor, on_other_sensor, far_off };

/// A hit is used where it is, and so nothing else would tell that it does not belong to this geometry.
DRIFTLINE_RULE Placement placement_of(const LocalPosition& hit, SensorId sensor, const ModuleFrame& frame,
                                      float alignment) {
  constexpr float sigmas = 5;              // Margins: on the alignment,
  constexpr float least_tolerance = 0.1F;  // in cm and less than any gap between two sensors,
  constexpr float certain = 2;             // and in cm beyond any misalignment.
  const float tolerance = maximum(least_tolerance, sigmas * alignment);
  const float distance = distance_from(depth_of(sensor, frame), hit, frame);
  if (distance <= tolerance) return Placement::on_sensor;
  if (distance_from(frame.step - depth_of(sensor, frame), hit, frame) <= tolerance) return Placement::on_other_sensor;
  return distance <= certain + tolerance ? Placement::off_sensor : Placement::far_off;  // As is NaN.
}

DRIFTLINE_RULE bool is_too_wide(const EventColumns& event, HitId hit) {
  const int size = event.cluster_size.rows.bound > 0 ? event.cluster_size[hit] : 0;
  return size > event.settings.max_cluster_size;
}

/// Where across its sensor a hit that is too wide is put: outside every window, also that of another such hit.
DRIFTLINE_RULE float out_of_reach(SensorId sensor) {
  constexpr float far = 1e6F;  // Margin, in cm.
  return sensor == anchors_of(module_of(sensor)) ? far : -far;
}

DRIFTLINE_RULE Measurement<float> measurement_of(const EventColumns& event, const Stub& stub) {
  const auto [anchor, partner] = stub.hits;
  DRIFTLINE_EXPECT(anchor.exists() || partner.exists());
  const ModuleFrame& frame = event.frames[stub.module];
  const int sensor = anchor.exists() ? 0 : 1;
  Measurement<float> measured{event.position_of(anchor.exists() ? anchor : partner),
                              frame.across,
                              frame.along,
                              0,
                              frame.across_variance[sensor],
                              frame.along_variance[sensor],
                              unknown_slope};
  if (anchor.exists() && partner.exists()) {
    measured.slope = dot(event.position_of(partner) - measured.position, frame.across) / frame.step;
    measured.slope_variance = squared(frame.pair_error / frame.step);
  }
  return measured;
}

}  // namespace driftline::lst
