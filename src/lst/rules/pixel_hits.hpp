#pragma once

// An event gives its pixel hits as points alone. Each is taken to lie on a cylinder or a disk about the beam line.
// docs/lst-derivations.md#seeds

#include "lst/rules/seed_state.hpp"

namespace driftline::lst {

struct PixelHits {
  static constexpr int fewest = 3;  ///< Fewer tell less than the seed states.

  int count;
  std::array<Vector3<float>, 4> positions;
};

DRIFTLINE_RULE float cot_of(const PixelHits& hits) {
  const Vector3<float> chord = hits.positions[hits.count - 1] - hits.positions[0];
  return chord.z / transverse(chord);
}

/// Those that the event has, up to the seed's first outer hit. None if they are too few.
DRIFTLINE_RULE PixelHits named_pixel_hits(const EventColumns& event, const Seed& seed) {
  PixelHits hits{};
  for (; hits.count < seed.hit_count; ++hits.count) {
    const auto [index, is_outer] = seed.hits[hits.count];
    if (is_outer || index < 0 || index >= event.pixel_x.rows.count()) break;
    hits.positions[hits.count] = {event.pixel_x[Place{index}], event.pixel_y[Place{index}],
                                  event.pixel_z[Place{index}]};
  }
  return hits.count < PixelHits::fewest ? PixelHits{} : hits;
}

/// False for hits that are NaN, out of order, in other units, or another event's.
DRIFTLINE_RULE bool lie_on(const PixelHits& hits, const Helix<float>& helix) {
  constexpr float furthest = 0.5F;      // Margins, in cm: far beyond a seed's errors,
  constexpr float least_radius = 0.5F;  // and inside any beam pipe.
  const float furthest_in_z = furthest * (1 + magnitude(helix.direction.z));
  float before = 0;
  int faults = 0;
  for (int index = 0; index < hits.count; ++index) {
    const Vector3<float>& hit = hits.positions[index];
    const Vector3<float> step = hit - helix.position;
    const float ahead = helix.forwards(step);
    // Derived: the distance from the circle, to first order.
    const float aside = helix.leftwards(step) - 0.5F * helix.curvature * (squared(step.x) + squared(step.y));
    const float above = step.z - helix.direction.z * ahead * arc_stretch(helix.curvature * ahead);
    faults += ahead > before && squared(hit.x) + squared(hit.y) > squared(least_radius) &&
                      magnitude(aside) < furthest && magnitude(above) < furthest_in_z
                  ? 0
                  : 1;
    before = ahead;
  }
  return faults == 0;
}

/// Those that a fit can use in place of the seed.
DRIFTLINE_RULE PixelHits pixel_hits_of(const EventColumns& event, const Seed& seed) {
  const PixelHits hits = named_pixel_hits(event, seed);
  return hits.count > 0 && lie_on(hits, helix_at_beam_line(values_in(seed), event)) ? hits : PixelHits{};
}

DRIFTLINE_RULE Measurement<float> pixel_measurement_at(const Vector3<float>& position, const Settings& settings) {
  const float per_radius = 1 / transverse(position);
  const Vector3<float> outwards{position.x * per_radius, position.y * per_radius, 0};
  return {position,
          {-outwards.y, outwards.x, 0},
          is_in_pixel_barrel(position, settings) ? Vector3<float>{0, 0, 1} : outwards,
          0,
          squared(settings.pixel_across_error),
          squared(settings.pixel_along_error),
          unknown_slope};
}

}  // namespace driftline::lst
