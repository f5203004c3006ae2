#include "lst/detector/layers.hpp"

namespace driftline::lst {

std::vector<std::vector<Heading<ModuleId>>> modules_by_layer(const Geometry& geometry) {
  std::vector<std::vector<Heading<ModuleId>>> layers(max_layer + 1);
  for (ModuleId id{0}; const Module& module : geometry.modules()) {
    layers[module.layer].push_back({seen_from_origin(module.centre), id});
    ++id;
  }
  std::erase_if(layers, [](const auto& members) { return members.empty(); });
  return layers;
}

std::vector<Layer> layers_of(const Geometry& geometry, std::vector<DirectionIndex<ModuleId>>& indices) {
  constexpr float least_disk_normal =
      0.9F;  // Margin: a disk's modules all face the beam's direction within 25 degrees.
  std::vector<Layer> layers;
  for (const std::vector<Heading<ModuleId>>& members : modules_by_layer(geometry)) {
    Layer& layer = layers.emplace_back(Layer{.modules = indices.emplace_back(members).grid()});
    for (const Heading<ModuleId>& member : members) {
      const Module& module = geometry.modules()[member.object.value];
      layer.number = module.layer;
      layer.is_disk = layer.is_disk && magnitude(cross(module.across, module.along).z) > least_disk_normal;
      layer.radius.include(transverse(module.centre));
      layer.depth.include(magnitude(module.centre.z));
      layer.half_width = std::max(layer.half_width, module.width / 2);
      layer.half_length = std::max(layer.half_length, module.length / 2);
    }
  }
  return layers;
}

}  // namespace driftline::lst
