#pragma once

// Navigation without a table: the next layer is the nearest that the helix meets.

#include "core/lane_set.hpp"
#include "tracking/follow/intersection.hpp"

namespace driftline::tracking {

/// A layer's number is held as a float, to fill the same lanes as the track.
inline constexpr float no_layer = -1;

template <class F>
struct NextLayer {
  F layer;
  F distance;  ///< The transverse path, without its sign.
};

/// The first layer within `reach` other than `here` and `goal`: ahead for a `sense` of 1, and behind for -1. It is
/// quickest if the layers are listed from the inside out. Each has a LayerShape `shape`.
template <class L, class Layers, class F = L::F>
DRIFTLINE_RULE NextLayer<F> next_layer(const Layers& layers, const Helix<F>& track, float sense, const F& here,
                                       const F& goal, const F& reach) {
  NextLayer<F> next{F(no_layer), reach};
  const F radius = transverse(track.position);
  const F rise = track.direction.z * sense;
  const F steepness = magnitude(rise);
  const int count = layers.rows.bound;
  for (int turn = 0; turn < count; ++turn) {
    const int layer = sense > 0 ? turn : count - 1 - turn;
    const LayerShape<float>& shape = layers.data[layer].shape;
    const F gap = shape.side == 0 ? (shape.middle - radius) * sense : (shape.middle - track.position.z) * rise;
    const F within = shape.side == 0 ? next.distance : next.distance * steepness * steepness;
    const auto is_near = gap > 0.0F && gap < within && here != to_float(layer) && goal != to_float(layer);
    if (!any(is_near)) continue;
    const Intersection<F> meeting = intersection_with(L::template broadcast<LayerShape>(shape), track);
    const F distance = meeting.path * sense;
    const auto is_next = is_near && meeting.exists && distance > 0.0F && distance < next.distance;
    next = {where(is_next, F(to_float(layer)), next.layer), where(is_next, distance, next.distance)};
  }
  return next;
}

}  // namespace driftline::tracking
