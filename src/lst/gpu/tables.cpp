#include "lst/gpu/tables.hpp"

#include "lst/setup.hpp"

namespace driftline::lst::on_gpu {

Tables::Tables(gpu::Queue& queue, const Setup& setup) : detector(setup.detector) {
  const auto upload = [&](auto&... columns) { ((columns.data = queue.upload(columns.all()).data()), ...); };
  std::vector<Layer> layers(detector.layers.all().begin(), detector.layers.all().end());
  for (Layer& layer : layers)
    upload(layer.modules.half_phi, layer.modules.cells.starts, layer.modules.patches.values, layer.modules.modules);
  detector.layers.data = layers.data();
  upload(detector.sensors.entries, detector.frames, detector.layer_of, detector.sees_displaced, detector.layers,
         detector.successors.items, detector.successors.ranges.starts, detector.thresholds, detector.field.nodes,
         detector.module_surroundings, detector.pixel_materials);
  for (std::size_t role = 0; role < networks.size(); ++role)
    networks[role] = nn::on_gpu::FloatNetwork::upload(queue, setup.models.networks[role]);
}

}  // namespace driftline::lst::on_gpu
