#pragma once

// A hit is a point in its sensor, with the error of a uniform cell. Two hits in one module also give the track's slope
// across the strips. docs/lst-derivations.md#measurements

#include "lst/rules/event_columns.hpp"

namespace driftline::lst {

DRIFTLINE_RULE bool is_astray(const Vector3<float>& hit) {
  constexpr float furthest = 1e5;  // Margin, in cm: beyond any detector.
  return !(magnitude(hit.x) + magnitude(hit.y) + magnitude(hit.z) < furthest);
}

/// From the centre of the module's anchor sensor.
struct LocalPosition {
  float across;
  float along;
};

DRIFTLINE_RULE LocalPosition local_position_of(const Vector3<float>& hit, const ModuleFrame& frame) {
  const Vector3<float> offset = hit - frame.centre;
  return {dot(offset, frame.across), dot(offset, frame.along)};
}

DRIFTLINE_RULE Measurement<float> measurement_of(const EventColumns& event, const Stub& stub) {
  constexpr float unknown_slope = 1e4;  // Margin: a variance that leaves a lone hit's slope without weight.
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
