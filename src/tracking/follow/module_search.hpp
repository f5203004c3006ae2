#pragma once

// Which modules of a layer a track within it may cross. Seen from the origin, a module must overlap a window
// around the track; and the track's tangent must cross the module's plane within its edges, widened by the track's
// errors and its bend. docs/lst-derivations.md#track-following

#include "tracking/fit/track_state.hpp"
#include "tracking/follow/crossed_by_team.hpp"
#include "tracking/follow/intersection.hpp"

namespace driftline::tracking {

template <class L>
class ModuleSearch {
  using F = L::F;
  using Set = L::Set;
  template <class T>
  using Each = L::template Each<T>;

 public:
  /// Starts on a layer, and returns the lanes whose tracks are fit to be followed. A track `at_module` is at one in
  /// which it has its hits already, and any other is midway through the layer.
  DRIFTLINE_RULE Set aim(Set lanes, const LayerShape<F>& layer, const TrackState<F>& track, Set at_module) {
    constexpr float least_outwardness = 0.3F;  // Tuned: the cosine to the radius below which a track curls too much.
    constexpr float runaway = 1e5F;            // Margin: a state beyond any detector.
    constexpr float module_depth = 1;          // Margin, in cm: sensors stand off their modules' centres.
    constexpr float least_cot = 0.1F;          // Margin: bounds the way through a disk.
    constexpr float widest_reach = 2;          // Margin: a track that is known no better would meet half the layer.
    const Vector3<F>& position = track.position;
    const F aside = margin_of(track, TrackState<F>::offset);
    const F above = margin_of(track, TrackState<F>::height);
    const F cot = track.direction.z;
    const F radius = transverse(position);
    const F per_radius = 1.0F / radius;
    const F outwardness = track.forwards(position) * per_radius;
    // Within the layer's thickness, the track strays from the line to the origin.
    const F thickness = (layer.thickness + module_depth) * where(L::mask_of(at_module), F(1.0F), F(0.5F));
    const F span = thickness / where(layer.side == 0.0F, outwardness, maximum(magnitude(cot), F(least_cot)));
    const F per_distance = 1.0F / square_root(dot(position, position));
    const F climb = magnitude(cot * radius - position.z * outwardness) * per_distance;
    const Patch<F> window{eta_of(position.z * per_radius), angle_of(position.x, position.y),
                          (span * climb + (above * radius + aside * magnitude(position.z)) * per_distance) * per_radius,
                          (span * magnitude(track.leftwards(position)) * per_radius + aside) * per_radius};
    L::assign(lanes, tracks_, {track, aside, above, window});
    crossed.restart(lanes);
    return lanes & L::set_of(outwardness > least_outwardness && magnitude(position.z) + magnitude(cot) < runaway &&
                             window.half_eta + window.half_phi < widest_reach);
  }

  /// Adds to `crossed`. `tables` has modules_of(lane), its layer's, with list_near(); own_module(lane), which is left
  /// out; and surface_of(module). It is told of most that are near(module), and of each that is crossed(module).
  template <class Tables>
  DRIFTLINE_RULE void run(Set lanes, const Tables& tables) {
    constexpr int usually_near = 4;
    const auto windows = L::template unpack<Patch>(tracks_.window);
    Each<NearModules<L>> near;
    for (const int lane : lanes) near[lane].next = 0;
    while (lanes) {
      Set listed;
      Set with_more;
      for (const int lane : lanes) {
        NearModules<L>& own = near[lane];
        own.modules[0] = own.count = 0;
        with_more.add(lane, !tables.modules_of(lane).list_near(windows[lane], own));
        listed.add(lane, own.count > 0);
        DRIFTLINE_UNROLL
        for (int index = 0; index < usually_near; ++index) tables.near({own.modules[index < own.count ? index : 0]});
      }
      test(listed, near, tables);
      lanes = with_more;
    }
  }

  /// The same for a team, whose threads take a module each. modules_of() must give a ModuleGrid.
  template <class Tables>
    requires Team<L>
  DRIFTLINE_RULE void run(Set /*lanes*/, const Tables& tables) {
    const ModuleGrid& grid = tables.modules_of(0);
    const auto probe = [&](Place place) {
      const ModuleId module{grid.modules[place]};
      if (!overlap(grid.patches.template load<L>(place), tracks_.window) || module == tables.own_module(0))
        return Probed<F>{};
      const auto [exists, path] = intersection_with(tables.surface_of(module));
      return Probed<F>{exists && crossed.is_untaken({path, to_float(module.value)}), path};
    };
    const auto [first_row, last_row] = grid.rows_near(tracks_.window);
    for (int row = first_row; row <= last_row; ++row) {
      for_each_passing<L>(grid.run_near(tracks_.window, row), probe,
                          [&](Place place, float path) { crossed.add({path, to_float(grid.modules[place])}); });
    }
  }

  CrossedModules<L> crossed;

 private:
  /// Within the layer.
  struct Tracks {
    Helix<F> helix;
    F aside;
    F above;
    Patch<F> window;
  };

  template <class Tables>
  DRIFTLINE_RULE void test(Set left, const Each<NearModules<L>>& near, const Tables& tables) {
    Each<float> numbers{};
    Each<const Surface<float>*> tested;
    for (auto& surface : tested) surface = &tables.surface_of({0});
    for (int round = 0; left; ++round) {
      Set later;
      Set others;
      for (const int lane : left) {
        const ModuleId module{near[lane].modules[round]};
        tested[lane] = &tables.surface_of(module);
        numbers[lane] = to_float(module.value);
        others.add(lane, module != tables.own_module(lane));
        later.add(lane, round + 1 < near[lane].count);
      }
      const auto [exists, path] = intersection_with(L::template gather<Surface>(tested));
      const Set met = L::set_of(exists) & others;
      crossed.add(met, path, L::load(numbers.data()));
      for (const int lane : met) tables.crossed({near[lane].modules[round]});
      left = later;
    }
  }

  DRIFTLINE_RULE static F margin_of(const TrackState<F>& track, int parameter) {
    constexpr float sigmas = 3;    // Tuned.
    constexpr float least = 0.1F;  // Margin, in cm.
    return sigmas * square_root(magnitude(track.covariance(parameter, parameter))) + least;
  }

  [[nodiscard]] DRIFTLINE_RULE Intersection<F> intersection_with(const Surface<F>& surface) const {
    constexpr float grazing = 0.1F;  // Margin: the least step along the normal per transverse step.
    const auto& [helix, aside, above, window] = tracks_;
    const F depth = dot(helix.direction, surface.normal);
    const F path = dot(surface.centre - helix.position, surface.normal) / depth;
    const Vector3<F> offset = sheared(helix.position, -path, helix.direction) - surface.centre;
    const F slack = aside + magnitude(helix.curvature) * squared(path);
    return {magnitude(depth) >= grazing && magnitude(dot(offset, surface.across)) < surface.half_width + slack &&
                magnitude(dot(offset, surface.along)) < surface.half_length + slack + above,
            path};
  }

  Tracks tracks_{};
};

}  // namespace driftline::tracking
