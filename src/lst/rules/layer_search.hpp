#pragma once

#include <cfloat>

#include "lst/rules/hit_search.hpp"

namespace driftline::lst {

/// Puts `item` among the `count` that are in order, by path and then by `tie`. Beyond `room` the last one falls off.
template <class T>
DRIFTLINE_RULE void insert_by_path(T* items, int count, int room, const T& item, std::int32_t T::* tie) {
  int place = minimum(count, room);
  for (; place > 0; --place) {
    const T& before = items[place - 1];
    if (before.path != item.path ? before.path < item.path : before.*tie <= item.*tie) break;
    if (place < room) items[place] = before;
  }
  if (place < room) items[place] = item;
}

struct Intersection {
  bool happens;
  float path;
};

DRIFTLINE_RULE Intersection intersection_with(const Layer& layer, const TrackState<float>& track) {
  constexpr float largest_turn = 1.8F;
  const float cot = track.direction.z;
  const float surface = layer.surface().middle();
  if (layer.is_disk && magnitude(cot) < 0.01F) return {};
  const float path =
      layer.is_disk ? ((cot < 0 ? -surface : surface) - track.position.z) / cot : track.path_to_radius(surface);
  if (!(magnitude(path * track.curvature) < largest_turn)) return {};
  const float thickness = layer.surface().high - layer.surface().low;
  const bool within = layer.is_disk ? layer.radius.holds(transverse(track.position_after(path)),
                                                         layer.half_length + thickness / magnitude(cot))
                                    : magnitude(track.position.z + path * cot) <
                                          layer.depth.high + layer.half_length + thickness * magnitude(cot);
  return {within, path};
}

/// The modules of a layer that a track within it may cross, other than one of its own.
class LayerSearch {
 public:
  DRIFTLINE_RULE LayerSearch(const Layer& layer, const TrackState<float>& track, std::int32_t own_module)
      : layer_(layer),
        own_module_(own_module),
        position_(track.position),
        direction_(track.direction),
        curvature_(track.curvature),
        aside_(margin_of(track, TrackState<float>::offset)),
        above_(margin_of(track, TrackState<float>::height)) {
    // The cosine of the angle to the radius below which a track curls too much to be followed.
    constexpr float least_outwardness = 0.3F;
    const float radius = transverse(position_);
    const float outwardness = track.forwards(position_) / radius;
    if (!(outwardness > least_outwardness) || !(magnitude(position_.z) + magnitude(direction_.z) < 1e5F)) return;
    // Within the layer's thickness, the track strays from the line to the origin.
    const float thickness = (layer.surface().high - layer.surface().low + 1) * (own_module < 0 ? 0.5F : 1);
    const float span = thickness / (layer.is_disk ? maximum(magnitude(direction_.z), 0.1F) : outwardness);
    const float per_distance = 1 / square_root(dot(position_, position_));
    const float climb = magnitude(direction_.z * radius - position_.z * outwardness) * per_distance;
    reach_ = {(1.1F * layer.half_length + span * climb + above_ * radius * per_distance) / radius,
              (1.1F * layer.half_width + span * magnitude(track.leftwards(position_)) / radius + aside_) / radius};
  }

  [[nodiscard]] DRIFTLINE_RULE bool is_possible() const { return reach_.eta + reach_.phi < 2; }

  /// Calls visit(module, a point of its plane near the track), in the order in which the track meets them.
  template <class Visit>
  DRIFTLINE_RULE void for_each_module(const EventColumns& scene, Visit visit) const {
    // More than this are so rare that they are simply sought again.
    constexpr int at_a_time = 8;
    Nearby nearby[at_a_time];
    for (Nearby done{-FLT_MAX, -1};; done = nearby[at_a_time - 1]) {
      int count = 0;
      layer_.modules.for_each_near(seen_from_origin(position_), reach_, [&](std::int32_t module) {
        const Intersection meeting = module == own_module_ ? Intersection{} : intersection_with(scene.frames[module]);
        if (!meeting.happens || (meeting.path != done.path ? meeting.path < done.path : module <= done.module)) return;
        insert_by_path(nearby, count++, at_a_time, {meeting.path, module}, &Nearby::module);
        prefetch_hits(scene, module);
      });
      for (int index = 0; index < minimum(count, at_a_time); ++index) {
        const ModuleFrame& frame = scene.frames[nearby[index].module];
        const Vector3<float> ahead = sheared(position_, -nearby[index].path, direction_);
        visit(nearby[index].module, sheared(ahead, dot(ahead - frame.centre, frame.normal), frame.normal));
      }
      if (count <= at_a_time) return;
    }
  }

 private:
  struct Nearby {
    float path;
    std::int32_t module;
  };

  DRIFTLINE_RULE static float margin_of(const TrackState<float>& track, int parameter) {
    constexpr float sigmas = 3;
    return sigmas * square_root(magnitude(track.covariance(parameter, parameter))) + 0.1F;
  }

  [[nodiscard]] DRIFTLINE_RULE Intersection intersection_with(const ModuleFrame& frame) const {
    const float depth = dot(direction_, frame.normal);
    if (magnitude(depth) < 0.1F) return {};
    const float path = dot(frame.centre - position_, frame.normal) / depth;
    const Vector3<float> offset = sheared(position_, -path, direction_) - frame.centre;
    const float slack = aside_ + magnitude(curvature_) * squared(path);
    return {magnitude(dot(offset, frame.across)) < frame.half_width + slack &&
                magnitude(dot(offset, frame.along)) < frame.half_length + slack + above_,
            path};
  }

  const Layer& layer_;
  std::int32_t own_module_;
  Vector3<float> position_;
  Vector3<float> direction_;
  float curvature_;
  float aside_;
  float above_;
  Direction reach_{2, 2};
};

}  // namespace driftline::lst
