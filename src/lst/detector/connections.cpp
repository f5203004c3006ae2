#include "lst/detector/connections.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace driftline::lst {

void Connector::Aim::include(float radius, float z, const Cuts& cuts) {
  for (std::size_t view = 0; view < cot.size(); ++view) {
    const float arc = radius * (view < 2 ? 1 : arc_stretch(cuts.max_curvature * radius / 2));
    cot[view].include((z + (view % 2 == 0 ? cuts.luminous_length : -cuts.luminous_length)) / arc);
  }
}

/// If one lies above the other in some views and below it in others, they line up in a view between.
bool Connector::Aim::lines_up_with(const Aim& other) const {
  bool reaches_up = false;
  bool reaches_down = false;
  for (std::size_t view = 0; view < cot.size(); ++view) {
    reaches_up = reaches_up || cot[view].high >= other.cot[view].low;
    reaches_down = reaches_down || cot[view].low <= other.cot[view].high;
  }
  return reaches_up && reaches_down;
}

Connector::Outline Connector::outline_of(const Module& module, const Cuts& cuts, Aim& ring) {
  constexpr float off_axis = 0.1F;       // Margin, in cm: against a division by zero.
  constexpr float largest_sine = 0.95F;  // Margin: a track that curls more is not sought.
  const auto [x, y, z] = module.centre;
  Outline outline{module.layer, transverse(module.centre), z, angle_of(x, y)};
  for (const float across : {-module.width / 2, 0.0F, module.width / 2}) {
    for (const float along : {-module.length / 2, module.length / 2}) {
      const Vector3<float> point = sheared(sheared(module.centre, across, module.across), along, module.along);
      const float radius = std::max(transverse(point), off_axis);
      const float sine = std::min(cuts.max_curvature * radius / 2, largest_sine);
      outline.half_phi = std::max(outline.half_phi, angle_between(angle_of(point.x, point.y), outline.phi));
      outline.lag.include(angle_of(square_root(1 - sine * sine), sine) - cuts.max_impact / radius);
      outline.aim.include(radius, point.z, cuts);
      ring.include(radius, point.z, cuts);
    }
  }
  return outline;
}

/// Whether the line between two modules surely crosses the layer. It must leave a barrel before its end, or pass a disk
/// between its rims, by more than the modules' own size can change.
bool Connector::lies_between(const Layer& layer, const Outline& from, const Outline& to) {
  if (layer.number == from.layer || layer.number == to.layer) return false;
  if (!layer.is_disk()) {
    const float share = (layer.radius.high - from.radius) / (to.radius - from.radius);
    return from.radius < layer.radius.low && share > 0 && share < 1 &&
           layer.z.holds(from.z + share * (to.z - from.z), -layer.half_length);
  }
  const float share = ((layer.side > 0 ? layer.z.high : layer.z.low) - from.z) / (to.z - from.z);
  return (layer.side > 0 ? from.z < layer.z.low : from.z > layer.z.high) && share > 0 && share < 1 &&
         layer.radius.holds(from.radius + share * (to.radius - from.radius), layer.half_length);
}

bool Connector::connects(ModuleId inner, ModuleId outer) const {
  const Outline& from = outlines_[inner.value];
  const Outline& to = outlines_[outer.value];
  const float bend = to.lag.high - from.lag.low;
  return angle_between(from.phi, to.phi) <= from.half_phi + to.half_phi + bend && bend >= 0 && from.layer != to.layer &&
         squared(to.radius) + squared(to.z) > squared(from.radius) + squared(from.z) &&
         from.aim.lines_up_with(to.aim) &&
         std::ranges::none_of(layers_, [&](const Layer& layer) { return lies_between(layer, from, to); });
}

Connector::Connector(const Geometry& geometry, std::span<const Layer> layers, const Cuts& cuts) : layers_(layers) {
  constexpr float ring_size = 10;  // In cm. It changes only the time.
  std::map<std::tuple<int, int, int>, Ring> rings;
  for (const Module& module : geometry.modules()) {
    Ring& ring = rings[{module.layer, static_cast<int>(transverse(module.centre) / ring_size),
                        static_cast<int>(round_down(module.centre.z / ring_size))}];
    ring.modules.push_back(ModuleId::at(outlines_.size()));
    outlines_.push_back(outline_of(module, cuts, ring.aim));
  }
  for (auto& [place, ring] : rings) rings_.push_back(std::move(ring));
}

std::vector<ModuleId> Connector::successors_of(ModuleId module) const {
  const Outline& from = outlines_[module.value];
  std::vector<ModuleId> successors;
  for (const Ring& ring : rings_) {
    if (!from.aim.lines_up_with(ring.aim)) continue;
    for (const ModuleId to : ring.modules) {
      if (connects(module, to)) successors.push_back(to);
    }
  }
  std::ranges::sort(successors, {}, &ModuleId::value);
  return successors;
}

}  // namespace driftline::lst
