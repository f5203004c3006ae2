#include "lst/detector/layers.hpp"

#include <map>

#include "lst/rules/measurement.hpp"

namespace driftline::lst {

std::vector<Layer> layers_of(const Geometry& geometry, std::vector<DirectionIndex>& indices) {
  std::map<int, std::vector<DirectionIndex::Point>> members;
  for (std::int32_t index = 0; const Module& module : geometry.modules()) {
    members[module.layer].push_back({seen_from_origin(module.centre), index++});
  }
  std::vector<Layer> layers;
  for (const auto& [number, points] : members) {
    Layer& layer = layers.emplace_back(Layer{.number = number, .modules = indices.emplace_back(points, false).grid()});
    for (const DirectionIndex::Point& point : points) {
      const Module& module = geometry.modules()[point.object];
      layer.is_disk = layer.is_disk && magnitude(cross(module.across, module.along).z) > 0.9F;
      layer.radius.include(transverse(module.centre));
      layer.depth.include(magnitude(module.centre.z));
      layer.half_width = std::max(layer.half_width, module.width / 2);
      layer.half_length = std::max(layer.half_length, module.length / 2);
    }
  }
  return layers;
}

}  // namespace driftline::lst
