#pragma once

// Where a track's hits may lie in a layer. A layer has some depth, so the window is a box that leans with the track.

#include "gpu/atomics.hpp"
#include "silicon/rules/event_columns.hpp"

namespace driftline::silicon {

template <class F>
struct Window {
  F phi;  ///< Its centre.
  F place;
  F depth;
  F half_phi;
  F half_place;
  F phi_per_depth;
  F place_per_depth;
  F depth_reach;  ///< No hit of the layer is further from `depth`.
};

/// Under 1 for a point within the window.
template <class F>
DRIFTLINE_RULE F distance_in(const Window<float>& window, const F& phi, const F& place, const F& depth) {
  const F deeper = depth - window.depth;
  const F turn = magnitude(phi - window.phi - deeper * window.phi_per_depth);
  return maximum(minimum(turn, magnitude(2 * pi - turn)) * (1 / window.half_phi),
                 magnitude(place - window.place - deeper * window.place_per_depth) * (1 / window.half_place));
}

/// Whether it can be searched: no part of it is NaN, and it is not absurdly large.
template <class F>
DRIFTLINE_RULE MaskOf<F> is_sound(const Window<F>& window) {
  constexpr float huge = 1e5F;
  return window.half_phi > 0.0F && window.half_place > 0.0F &&
         window.half_phi + magnitude(window.phi_per_depth) * window.depth_reach < 2.0F &&
         magnitude(window.phi) + magnitude(window.place) + window.half_place + magnitude(window.place_per_depth) < huge;
}

/// The logarithm of how many hits of that density a window on `shape` holds.
template <class F>
DRIFTLINE_RULE F log_crowd_in(const Window<F>& window, const LayerShape<F>& shape, const F& log_density) {
  const F radius = where(shape.side == 0.0F, window.depth, window.place);
  return rough_log(4.0F * window.half_phi * radius * window.half_place) + log_density;
}

/// The errors of a track's position: to its left, in z, and their covariance.
template <class F>
struct Spread {
  F offset;
  F both;
  F height;

  [[nodiscard]] DRIFTLINE_RULE F along(const F& per_offset, const F& per_height) const {
    return magnitude(per_offset * (per_offset * offset + 2.0F * per_height * both) + squared(per_height) * height);
  }
};

/// For a track that is at the layer. It holds that many `sigmas`, for a track that may also be `aside` either way.
template <class F>
DRIFTLINE_RULE Window<F> window_around(const Helix<F>& track, const Sheet<F>& sheet, const Spread<F>& spread,
                                       float sigmas, const F& aside) {
  const auto is_barrel = sheet.shape.side == 0.0F;
  const F radius = transverse(track.position);
  const F per_radius = 1.0F / radius;
  const F outwards = track.forwards(track.position) * per_radius;
  const F around = -track.leftwards(track.position) * per_radius;
  const F cot = track.direction.z;
  const F path_per_depth = 1.0F / where(is_barrel, outwards, cot);
  const F turn_per_depth = around * path_per_depth;
  const F place_per_depth = where(is_barrel, cot, outwards) * path_per_depth;
  // A track that is shifted slides along itself, back to the same depth.
  const F turn_per_offset = where(is_barrel, path_per_depth, outwards);
  const F turn_per_height = where(is_barrel, F(0.0F), -turn_per_depth);
  const F place_per_offset = where(is_barrel, place_per_depth * around, -around);
  const F place_per_height = where(is_barrel, F(1.0F), -place_per_depth);

  const F depth = where(is_barrel, radius, track.position.z);
  const F reach = magnitude(depth - sheet.shape.middle) + sheet.shape.thickness;
  // Neither the track nor the layer is straight over that reach.
  const F sag =
      0.5F * squared(reach * path_per_depth) * (magnitude(track.curvature) + 2.0F * magnitude(around) * per_radius);
  const F half_turn = sigmas * square_root(spread.along(turn_per_offset, turn_per_height) + sheet.turn_variance +
                                           squared(turn_per_depth) * sheet.depth_variance);
  const F half_place = sigmas * square_root(spread.along(place_per_offset, place_per_height) + sheet.place_variance +
                                            squared(place_per_depth) * sheet.depth_variance);
  return {angle_of(track.position.x, track.position.y),
          where(is_barrel, track.position.z, radius),
          depth,
          (half_turn + (aside + sag) * magnitude(turn_per_offset)) * per_radius,
          half_place + (aside + sag) * magnitude(place_per_offset),
          turn_per_depth * per_radius,
          place_per_depth,
          reach};
}

/// The hits in a window, in the order of their ids.
template <int Most>
struct WindowHits {
  static constexpr int slack = 16;  ///< For a whole vector.

  int count;
  HitId ids[Most + slack];

  [[nodiscard]] DRIFTLINE_RULE const HitId* begin() const { return ids; }
  [[nodiscard]] DRIFTLINE_RULE const HitId* end() const { return ids + count; }

  /// A window with more than `Most` is narrowed until it has no more, which leaves out the furthest, and is counted.
  /// hits.list<L>(layer, window, *this) may stop as soon as there are too many.
  template <class L, class Hits>
  DRIFTLINE_RULE void search(const EventColumns& event, const Hits& hits, LayerId layer, Window<float> window) {
    constexpr float narrowing = 0.7F;
    constexpr int most_tries = 12;  // Margin: what is still too many then lies in one spot, and cannot be told apart.
    for (int tries = 0; tries < most_tries; ++tries) {
      count = 0;
      hits.template list<L>(layer, window, *this);
      if (count <= Most) [[likely]]
        return;
      if (tries == 0) gpu::tally(*event.narrowed_windows, 1);
      window.half_phi *= narrowing;
      window.half_place *= narrowing;
    }
    count = 0;
  }
};

}  // namespace driftline::silicon
