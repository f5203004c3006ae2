#pragma once

// Where a helix meets a layer, taken as a cylinder or a plane through the middle of its modules.
// docs/lst-derivations.md#track-following

#include "tracking/detector/layer.hpp"
#include "tracking/fit/helix.hpp"

namespace driftline::tracking {

struct Intersection {
  bool exists;
  float path;
};

DRIFTLINE_RULE Intersection intersection_with(const Layer& layer, const Helix<float>& track) {
  constexpr float largest_turn = 1.8F;  // Margin, in radians: the helix's series hold no further.
  constexpr float least_cot = 0.01F;    // Margin: a flatter track reaches no disk.
  const float cot = track.direction.z;
  const float middle = layer.extent().middle();
  if (layer.is_disk() && cot * to_float(layer.side) < least_cot) return {};
  const float path = layer.is_disk() ? (middle - track.position.z) / cot : track.path_to_radius(middle);
  if (!(magnitude(path * track.curvature) < largest_turn)) return {};
  const bool within = layer.is_disk() ? layer.radius.holds(transverse(track.position_after(path)),
                                                           layer.half_length + layer.thickness() / magnitude(cot))
                                      : layer.z.holds(track.position.z + path * cot,
                                                      layer.half_length + layer.thickness() * magnitude(cot));
  return {within, path};
}

/// Puts `item` among the `count` that are in order, by path and then by `tie`. Beyond `room` the last one falls off.
template <class T, class Id>
DRIFTLINE_RULE void insert_by_path(T* items, int count, int room, const T& item, Id T::* tie) {
  int place = minimum(count, room);
  for (; place > 0; --place) {
    const T& before = items[place - 1];
    if (before.path != item.path ? before.path < item.path : !(item.*tie < before.*tie)) break;
    if (place < room) items[place] = before;
  }
  if (place < room) items[place] = item;
}

}  // namespace driftline::tracking
