#pragma once

// A hit is a point in its sensor, with the error of a uniform cell. Two hits in one module also give the track's slope
// across the strips. docs/lst-derivations.md#measurements

#include "lst/rules/event_columns.hpp"

namespace driftline::lst {

/// From the centre of the module's anchor sensor.
template <class F>
struct LocalPosition {
  F across;
  F along;
  F depth;
};

template <class F>
DRIFTLINE_RULE LocalPosition<F> local_position_of(const Vector3<F>& hit, const ModuleFrame<float>& frame) {
  const Vector3<F> offset{hit.x - frame.centre.x, hit.y - frame.centre.y, hit.z - frame.centre.z};
  return {dot(offset, frame.across), dot(offset, frame.along), dot(offset, frame.normal)};
}

/// How far it lies from a sensor that is `depth` along the normal: out of its plane, or beyond an edge.
template <class F>
DRIFTLINE_RULE F distance_from(float depth, const LocalPosition<F>& hit, const ModuleFrame<float>& frame) {
  return maximum(magnitude(hit.depth - depth),
                 maximum(magnitude(hit.across) - frame.half_width, magnitude(hit.along) - frame.half_length));
}

DRIFTLINE_RULE float depth_of(SensorId sensor, const ModuleFrame<float>& frame) {
  return sensor == anchors_of(module_of(sensor)) ? 0 : frame.step;
}

enum class Placement : std::uint8_t { on_sensor, off_sensor, on_other_sensor, far_off };

DRIFTLINE_RULE float placement_tolerance(float alignment) {
  constexpr float sigmas = 5;              // Margins: on the alignment,
  constexpr float least_tolerance = 0.1F;  // and in cm, less than any gap between two sensors.
  return maximum(least_tolerance, sigmas * alignment);
}

template <class F>
DRIFTLINE_RULE auto is_on_sensor(const LocalPosition<F>& hit, SensorId sensor, const ModuleFrame<float>& frame,
                                 float alignment) {
  return distance_from(depth_of(sensor, frame), hit, frame) <= placement_tolerance(alignment);
}

/// A hit is used where it is, and so nothing else would tell that it does not belong to this geometry.
DRIFTLINE_RULE Placement placement_of(const LocalPosition<float>& hit, SensorId sensor, const ModuleFrame<float>& frame,
                                      float alignment) {
  constexpr float certain = 2;  // Margin, in cm: beyond any misalignment.
  const float tolerance = placement_tolerance(alignment);
  if (is_on_sensor(hit, sensor, frame, alignment)) return Placement::on_sensor;
  if (distance_from(frame.step - depth_of(sensor, frame), hit, frame) <= tolerance) return Placement::on_other_sensor;
  return distance_from(depth_of(sensor, frame), hit, frame) <= certain + tolerance ? Placement::off_sensor
                                                                                   : Placement::far_off;  // As is NaN.
}

DRIFTLINE_RULE bool is_too_wide(const EventColumns& event, HitId hit) {
  const int size = event.cluster_size.rows.count() > 0 ? event.cluster_size[hit] : 0;
  return size > event.settings.max_cluster_size;
}

/// Where across its sensor a hit that is too wide is put: outside every window, also that of another such hit.
DRIFTLINE_RULE float out_of_reach(SensorId sensor) {
  constexpr float far = 1e6F;  // Margin, in cm.
  return sensor == anchors_of(module_of(sensor)) ? far : -far;
}

/// Of the anchor if there is one, and else of the partner. `step` leads across the strips from one to the other.
template <class F>
DRIFTLINE_RULE Measurement<F> measurement_at(const Vector3<F>& position, const ModuleFrame<F>& frame,
                                             const MaskOf<F>& has_anchor, const MaskOf<F>& has_partner, const F& step) {
  return {position,
          frame.across,
          frame.along,
          where(has_anchor && has_partner, step / frame.step, F(0.0F)),
          where(has_anchor, frame.across_variance[0], frame.across_variance[1]),
          where(has_anchor, frame.along_variance[0], frame.along_variance[1]),
          where(has_anchor && has_partner, squared(frame.pair_error / frame.step), F(unknown_slope))};
}

/// The same for a hit that is taken to lie in its sensor's plane.
template <class F>
DRIFTLINE_RULE Measurement<F> measurement_in(const ModuleFrame<F>& frame, const MaskOf<F>& has_anchor,
                                             const MaskOf<F>& has_partner, const F& across, const F& along,
                                             const F& step) {
  const Vector3<F> in_plane = sheared(sheared(frame.centre, -across, frame.across), -along, frame.along);
  return measurement_at(sheared(in_plane, where(has_anchor, F(0.0F), -frame.step), frame.normal), frame, has_anchor,
                        has_partner, step);
}

DRIFTLINE_RULE Measurement<float> measurement_of(const EventColumns& event, const Stub& stub) {
  const auto [anchor, partner] = stub.hits;
  DRIFTLINE_EXPECT(anchor.exists() || partner.exists());
  const ModuleFrame<float>& frame = event.frames[stub.module];
  const Vector3<float> first = event.position_of(anchor.exists() ? anchor : partner);
  const Vector3<float> last = event.position_of(partner.exists() ? partner : anchor);
  return measurement_at(first, frame, anchor.exists(), partner.exists(), dot(last - first, frame.across));
}

}  // namespace driftline::lst
