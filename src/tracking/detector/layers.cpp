#include "tracking/detector/layers.hpp"

#include <map>

namespace driftline::tracking {

Patch<float> patch_of(const Surface<float>& surface) {
  const Direction centre = seen_from_origin(surface.centre);
  Patch<float> patch{centre.eta, centre.phi, 0, 0};
  for (const float across : {-surface.half_width, surface.half_width}) {
    for (const float along : {-surface.half_length, surface.half_length}) {
      const Direction corner =
          seen_from_origin(sheared(sheared(surface.centre, across, surface.across), along, surface.along));
      patch.half_eta = std::max(patch.half_eta, magnitude(corner.eta - centre.eta));
      patch.half_phi = std::max(patch.half_phi, angle_between(corner.phi, centre.phi));
    }
  }
  return patch;
}

Layers::Layers(std::span<const NumberedSurface> modules) : layer_of_(modules.size()) {
  constexpr float least_disk_normal = 0.9F;  // Margin: a disk's modules all face along the beam within 25 degrees.
  std::map<int, bool> is_barrel;
  for (const NumberedSurface& module : modules)
    is_barrel[module.layer] |= magnitude(module.normal.z) <= least_disk_normal;
  std::map<std::pair<int, int>, std::vector<SeenModule>> members;
  for (ModuleId id{0}; const NumberedSurface& module : modules) {
    const int half = module.centre.z < 0 ? -1 : 1;
    members[{module.layer, is_barrel[module.layer] ? 0 : half}].push_back({patch_of(module), id});
    ++id;
  }
  for (const auto& [name, own] : members) add(modules, own, name.second);
  for (Layer& layer : layers_) {
    layer.is_innermost = std::ranges::none_of(layers_, [&](const Layer& other) {
      return other.side == layer.side && magnitude(other.shape.middle) < magnitude(layer.shape.middle);
    });
  }
}

void Layers::add(std::span<const NumberedSurface> modules, std::span<const SeenModule> members, int side) {
  Layer layer{.side = side, .modules = indices_.emplace_back(members).grid};
  LayerShape<float>& shape = layer.shape;
  for (const SeenModule& member : members) {
    const NumberedSurface& module = modules[member.id.value];
    layer.number = module.layer;
    layer.radius.include(transverse(module.centre));
    layer.z.include(module.centre.z);
    shape.half_length = std::max(shape.half_length, module.half_length);
    layer_of_[member.id.value] = LayerId::at(layers_.size());
  }
  const auto [through, along] = side != 0 ? std::pair(layer.z, layer.radius) : std::pair(layer.radius, layer.z);
  shape = {to_float(side), through.middle(), through.high - through.low, along.low, along.high, shape.half_length};
  layers_.push_back(layer);
}

}  // namespace driftline::tracking
