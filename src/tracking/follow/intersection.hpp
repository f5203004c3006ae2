#pragma once

// Where a helix meets a layer, taken as a cylinder or a plane through the middle of its modules.
// docs/lst-derivations.md#track-following

#include "tracking/detector/layer.hpp"
#include "tracking/fit/helix.hpp"

namespace driftline::tracking {

template <class F>
struct Intersection {
  MaskOf<F> exists;
  F path;
};

template <class F>
DRIFTLINE_RULE Intersection<F> intersection_with(const LayerShape<F>& layer, const Helix<F>& track) {
  constexpr float largest_turn = 1.8F;  // Margin, in radians: the helix's series hold no further.
  constexpr float least_cot = 0.01F;    // Margin: a flatter track reaches no disk.
  const F cot = track.direction.z;
  const auto is_barrel = layer.side == 0.0F;
  const auto faces_disk = cot * layer.side >= least_cot;
  F path(0.0F);
  F place(0.0F);
  F stray(0.0F);
  if (any(is_barrel)) {
    path = track.path_to_radius(layer.middle);
    place = track.position.z + path * cot;
    stray = layer.thickness * magnitude(cot);
  }
  if (any(faces_disk)) {
    const F per_cot = 1.0F / cot;
    path = where(is_barrel, path, (layer.middle - track.position.z) * per_cot);
    place = where(is_barrel, place, transverse(track.position_after(path)));
    stray = where(is_barrel, stray, layer.thickness * magnitude(per_cot));
  }
  const F margin = layer.half_length + stray;
  return {(is_barrel || faces_disk) && magnitude(path * track.curvature) < largest_turn && place > layer.low - margin &&
              place < layer.high + margin,
          path};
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
