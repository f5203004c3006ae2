#include "lst/gpu/tables.hpp"

#include <algorithm>

#include "lst/setup.hpp"

namespace driftline::lst::on_gpu {
namespace {

using nn::on_gpu::FloatNetwork;

EventColumns upload_detector(gpu::Queue& queue, const Setup& setup) {
  std::vector<Layer> layers = setup.layers;
  for (Layer& layer : layers) {
    layer.modules.starts = queue.upload(layer.modules.starts).view();
    layer.modules.points = queue.upload(layer.modules.points).view();
  }
  return {setup.settings,
          setup.cuts,
          setup.displaced_cuts,
          queue.upload(setup.frames).view(),
          queue.upload(layers).view(),
          queue.upload(setup.module_layers).view()};
}

Span<const SensorSlot> upload_sensors(gpu::Queue& queue, const Setup& setup) {
  std::vector<SensorSlot> sensors;
  for (const Module& module : setup.geometry.modules()) {
    for (const Sensor& sensor : module.sensors) sensors.push_back({sensor.id, setup.slots.find(sensor.id)});
  }
  std::ranges::sort(sensors, {}, &SensorSlot::id);
  return queue.upload(sensors);
}

Scorer upload_scorer(gpu::Queue& queue, const Classifier& classifier) {
  return {classifier.network ? FloatNetwork::upload(queue, *classifier.network) : FloatNetwork{}, classifier.loose,
          classifier.tight};
}

}  // namespace

Tables::Tables(gpu::Queue& queue, const Setup& setup)
    : detector(upload_detector(queue, setup)),
      sensors(upload_sensors(queue, setup)),
      triplet(upload_scorer(queue, setup.models.triplet)),
      quintuplet(upload_scorer(queue, setup.models.quintuplet)),
      seeded(upload_scorer(queue, setup.models.seeded)),
      track(upload_scorer(queue, setup.models.track)),
      quintuplet_embedding(FloatNetwork::upload(queue, setup.models.quintuplet_embedding)),
      seed_embedding(FloatNetwork::upload(queue, setup.models.seed_embedding)),
      seed_distances(setup.models.seed_distances) {
  std::vector<Range> all;
  std::vector<std::uint32_t> starts{0};
  for (const std::vector<Range>& stretches : setup.successors) {
    all.insert(all.end(), stretches.begin(), stretches.end());
    starts.push_back(all.size());
  }
  successors = queue.upload(all);
  successors_of = {queue.upload(starts).view()};
}

}  // namespace driftline::lst::on_gpu
