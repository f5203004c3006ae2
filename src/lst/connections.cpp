#include "lst/connections.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

namespace driftline::lst {
namespace {

struct Interval {
  float low = 1e30F;
  float high = -1e30F;

  void include(float value) { *this = {std::min(low, value), std::max(high, value)}; }
};

/// The dips under which some modules are seen from either end of the luminous region, on straight and on bent tracks.
struct Aim {
  std::array<Interval, 4> cot;

  void include(float radius, float z, const Windows& windows) {
    for (std::size_t view = 0; view < cot.size(); ++view) {
      const float arc = radius * (view < 2 ? 1 : arc_stretch(windows.max_curvature * radius / 2));
      cot[view].include((z + (view % 2 == 0 ? windows.luminous_length : -windows.luminous_length)) / arc);
    }
  }

  /// If one lies above the other in some views and below it in others, they line up in a view between.
  [[nodiscard]] bool lines_up_with(const Aim& other) const {
    bool reaches_up = false;
    bool reaches_down = false;
    for (std::size_t view = 0; view < cot.size(); ++view) {
      reaches_up = reaches_up || cot[view].high >= other.cot[view].low;
      reaches_down = reaches_down || cot[view].low <= other.cot[view].high;
    }
    return reaches_up && reaches_down;
  }
};

struct Outline {
  int layer;
  float radius;
  float depth;  ///< |z|
  float phi;
  float half_phi = 0;
  Interval lag;  ///< The azimuth that the most bent track has gained by here.
  Aim aim;
};

/// A layer in the plane of radius and |z|.
struct Layer {
  Interval radius;
  Interval depth;
  float half_module = 0;

  /// Whether the line between two modules surely crosses this layer. It must leave a barrel before its end, or
  /// pass a disk between its rims, by more than the modules' own size can change.
  [[nodiscard]] bool lies_between(const Outline& from, const Outline& to) const {
    if (radius.high - radius.low < depth.high - depth.low) {
      const float share = (radius.high - from.radius) / (to.radius - from.radius);
      return from.radius < radius.low && share > 0 && share < 1 && from.depth + share * (to.depth - from.depth) < depth.high - half_module;
    }
    const float share = (depth.high - from.depth) / (to.depth - from.depth);
    const float crossing = from.radius + share * (to.radius - from.radius);
    return from.depth < depth.low && share > 0 && share < 1 && crossing > radius.low - half_module && crossing < radius.high + half_module;
  }
};

/// Neighbours in radius and z, which one test can rule out together.
struct Ring {
  Aim aim;
  std::vector<std::int32_t> modules;
};

Outline outline_of(const Module& module, const Windows& windows, Aim& ring) {
  const auto [x, y, z] = module.centre;
  Outline outline{module.layer, square_root(x * x + y * y), magnitude(z), angle_of(x, y)};
  for (const float across : {-module.width / 2, 0.0F, module.width / 2}) {
    for (const float along : {-module.length / 2, module.length / 2}) {
      const Vector3<float> point = sheared(sheared(module.centre, across, module.across), along, module.along);
      const float radius = std::max(square_root(squared(point.x) + squared(point.y)), 0.1F);
      const float sine = std::min(windows.max_curvature * radius / 2, 0.95F);
      outline.half_phi = std::max(outline.half_phi, angle_between(angle_of(point.x, point.y), outline.phi));
      outline.lag.include(angle_of(square_root(1 - sine * sine), sine) - windows.max_impact / radius);
      outline.aim.include(radius, point.z, windows);
      ring.include(radius, point.z, windows);
    }
  }
  return outline;
}

bool connects(const Outline& from, const Outline& to, const std::map<int, Layer>& layers) {
  const float bend = to.lag.high - from.lag.low;
  return angle_between(from.phi, to.phi) <= from.half_phi + to.half_phi + bend && bend >= 0 && from.layer != to.layer &&
         squared(to.radius) + squared(to.depth) > squared(from.radius) + squared(from.depth) && from.aim.lines_up_with(to.aim) &&
         std::ranges::none_of(layers, [&](const auto& layer) {
           return layer.first != from.layer && layer.first != to.layer && layer.second.lies_between(from, to);
         });
}

}  // namespace

std::vector<std::vector<std::int32_t>> connect_modules(const Geometry& geometry, const Windows& windows, const Executor& executor) {
  constexpr float ring_size = 10;
  std::vector<Outline> outlines;
  std::map<int, Layer> layers;
  std::map<std::tuple<int, int, int>, Ring> rings;
  for (const Module& module : geometry.modules()) {
    const float radius = square_root(squared(module.centre.x) + squared(module.centre.y));
    Ring& ring = rings[{module.layer, static_cast<int>(radius / ring_size), static_cast<int>(round_down(module.centre.z / ring_size))}];
    ring.modules.push_back(static_cast<std::int32_t>(outlines.size()));
    outlines.push_back(outline_of(module, windows, ring.aim));
    Layer& layer = layers[module.layer];
    layer.radius.include(radius);
    layer.depth.include(magnitude(module.centre.z));
    layer.half_module = std::max(layer.half_module, module.length / 2);
  }

  std::vector<std::vector<std::int32_t>> successors(outlines.size());
  executor.for_each(outlines.size(), [&](std::size_t from) {
    for (const auto& [place, ring] : rings) {
      if (!outlines[from].aim.lines_up_with(ring.aim)) continue;
      for (const std::int32_t to : ring.modules) {
        if (connects(outlines[from], outlines[to], layers)) successors[from].push_back(to);
      }
    }
    std::ranges::sort(successors[from]);
  });
  return successors;
}

}  // namespace driftline::lst
