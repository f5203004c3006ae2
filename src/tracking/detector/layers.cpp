#include "tracking/detector/layers.hpp"

#include <map>

namespace driftline::tracking {

Layers::Layers(std::span<const NumberedSurface> modules) : layer_of_(modules.size()) {
  constexpr float least_disk_normal = 0.9F;  // Margin: a disk's modules all face along the beam within 25 degrees.
  std::map<int, bool> is_barrel;
  for (const NumberedSurface& module : modules)
    is_barrel[module.layer] |= magnitude(module.normal.z) <= least_disk_normal;
  std::map<std::pair<int, int>, std::vector<Heading<ModuleId>>> members;
  for (ModuleId id{0}; const NumberedSurface& module : modules) {
    const int half = module.centre.z < 0 ? -1 : 1;
    members[{module.layer, is_barrel[module.layer] ? 0 : half}].push_back({seen_from_origin(module.centre), id});
    ++id;
  }
  for (const auto& [name, own] : members) add(modules, own, name.second);
  for (Layer& layer : layers_) {
    layer.is_innermost = std::ranges::none_of(layers_, [&](const Layer& other) {
      return other.side == layer.side && magnitude(other.extent().middle()) < magnitude(layer.extent().middle());
    });
  }
}

void Layers::add(std::span<const NumberedSurface> modules, std::span<const Heading<ModuleId>> members, int side) {
  Layer layer{.side = side, .modules = indices_.emplace_back(members).grid()};
  for (const Heading<ModuleId>& member : members) {
    const NumberedSurface& module = modules[member.object.value];
    layer.number = module.layer;
    layer.radius.include(transverse(module.centre));
    layer.z.include(module.centre.z);
    layer.half_width = std::max(layer.half_width, module.half_width);
    layer.half_length = std::max(layer.half_length, module.half_length);
    layer_of_[member.object.value] = LayerId::at(layers_.size());
  }
  layers_.push_back(layer);
}

}  // namespace driftline::tracking
