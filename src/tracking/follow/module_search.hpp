#pragma once

// Which modules of a layer a track within it may cross. Seen from the origin, a module's centre must lie in a window
// around the track; and the track's tangent must cross the module's plane within its edges, widened by the track's
// errors and its bend. docs/lst-derivations.md#track-following

#include <cfloat>

#include "tracking/fit/track_state.hpp"
#include "tracking/follow/intersection.hpp"

namespace driftline::tracking {

class ModuleSearch {
 public:
  /// `own_module` is one in which the track has its hits already, if any.
  DRIFTLINE_RULE ModuleSearch(const Layer& layer, const TrackState<float>& track, ModuleId own_module)
      : own_module_(own_module),
        helix_(track),
        aside_(margin_of(track, TrackState<float>::offset)),
        above_(margin_of(track, TrackState<float>::height)) {
    constexpr float least_outwardness = 0.3F;  // Tuned: the cosine to the radius below which a track curls too much.
    constexpr float runaway = 1e5F;            // Margin: a state beyond any detector.
    constexpr float module_depth = 1;          // Margin, in cm: sensors stand off their modules' centres.
    constexpr float least_cot = 0.1F;          // Margin: bounds the way through a disk.
    constexpr float size_margin = 1.1F;        // Margin: on a module's size, which is taken as an angle.
    const Vector3<float>& position = helix_.position;
    const float cot = helix_.direction.z;
    const float radius = transverse(position);
    const float outwardness = track.forwards(position) / radius;
    if (!(outwardness > least_outwardness) || !(magnitude(position.z) + magnitude(cot) < runaway)) return;
    // Within the layer's thickness, the track strays from the line to the origin. Without a module it is midway.
    const float thickness = (layer.thickness() + module_depth) * (own_module.exists() ? 1 : 0.5F);
    const float span = thickness / (layer.is_disk() ? maximum(magnitude(cot), least_cot) : outwardness);
    const float per_distance = 1 / square_root(dot(position, position));
    const float climb = magnitude(cot * radius - position.z * outwardness) * per_distance;
    reach_ = {
        (size_margin * layer.half_length + span * climb + above_ * radius * per_distance) / radius,
        (size_margin * layer.half_width + span * magnitude(track.leftwards(position)) / radius + aside_) / radius};
  }

  /// False if the track is not fit to be followed.
  [[nodiscard]] DRIFTLINE_RULE bool is_possible() const { return reach_.eta + reach_.phi < widest_reach; }

  /// Calls visit(module, a point of its plane near the track), in the order in which the track meets them, and
  /// announce(module) some time before. `modules` are the layer's, and have any_near().
  template <class Modules, class Surfaces, class Announce, class Visit>
  DRIFTLINE_RULE void for_each_module(const Modules& modules, const Surfaces& surfaces, Announce announce,
                                      Visit visit) const {
    constexpr int at_a_time = 8;  // More are so rare that they are simply sought again.
    Crossed crossed[at_a_time];
    for (Crossed done{-FLT_MAX, ModuleId::none()};; done = crossed[at_a_time - 1]) {
      int count = 0;
      for_each_near(modules, seen_from_origin(helix_.position), reach_, [&](ModuleId module) {
        const auto [exists, path] = module == own_module_ ? Intersection{} : intersection_with(surfaces[module]);
        if (!exists || (path != done.path ? path < done.path : !(done.module < module))) return;
        insert_by_path(crossed, count++, at_a_time, {path, module}, &Crossed::module);
        announce(module);
      });
      for (int index = 0; index < minimum(count, at_a_time); ++index) {
        const Surface& surface = surfaces[crossed[index].module];
        const Vector3<float> ahead = sheared(helix_.position, -crossed[index].path, helix_.direction);
        visit(crossed[index].module, sheared(ahead, dot(ahead - surface.centre, surface.normal), surface.normal));
      }
      if (count <= at_a_time) return;
    }
  }

 private:
  static constexpr float widest_reach = 2;  // Margin: a track that is known no better would meet half the layer.

  struct Crossed {
    float path;
    ModuleId module;
  };

  DRIFTLINE_RULE static float margin_of(const TrackState<float>& track, int parameter) {
    constexpr float sigmas = 3;    // Tuned.
    constexpr float least = 0.1F;  // Margin, in cm.
    return sigmas * square_root(magnitude(track.covariance(parameter, parameter))) + least;
  }

  [[nodiscard]] DRIFTLINE_RULE Intersection intersection_with(const Surface& surface) const {
    constexpr float grazing = 0.1F;  // Margin: the least step along the normal per transverse step.
    const float depth = dot(helix_.direction, surface.normal);
    if (magnitude(depth) < grazing) return {};
    const float path = dot(surface.centre - helix_.position, surface.normal) / depth;
    const Vector3<float> offset = sheared(helix_.position, -path, helix_.direction) - surface.centre;
    const float slack = aside_ + magnitude(helix_.curvature) * squared(path);
    return {magnitude(dot(offset, surface.across)) < surface.half_width + slack &&
                magnitude(dot(offset, surface.along)) < surface.half_length + slack + above_,
            path};
  }

  ModuleId own_module_;
  Helix<float> helix_;
  float aside_;
  float above_;
  Direction reach_{widest_reach, widest_reach};
};

}  // namespace driftline::tracking
