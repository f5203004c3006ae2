#include "tpc/gpu/tables.hpp"

#include <numeric>

#include "tpc/noisy_pads.hpp"
#include "tpc/setup.hpp"

namespace driftline::tpc::on_gpu {
namespace {

Plane upload_plane(gpu::Queue& queue, const Geometry& geometry, const Settings& settings) {
  std::vector<Row> rows;
  std::vector<Column> columns;
  std::vector<std::uint8_t> blind_spots;
  for (int row = 0; row < geometry.rows(); ++row) {
    rows.push_back(
        {geometry.pads(row), geometry.first_pad(row), static_cast<int>(columns.size()), geometry.row(row).chamber});
    for (int pad = 0; pad < geometry.pads(row); ++pad) {
      if (pad % column_pads == 0) columns.push_back({row, pad});
      blind_spots.push_back(is_blind_spot(geometry, settings, row, pad) ? 1 : 0);
    }
  }
  return {queue.upload(rows), queue.upload(columns), queue.upload(blind_spots)};
}

std::vector<PadValues> upload_map(gpu::Queue& queue, const PadMap& map, int sector_count) {
  std::vector<PadValues> sectors;
  sectors.reserve(sector_count);
  for (const std::vector<float>& values : map.tables)
    sectors.push_back({map.usual, values.empty() ? Span<float>{} : queue.upload(values)});
  sectors.resize(sector_count, sectors.front());
  return sectors;
}

std::optional<Network> upload_network(gpu::Queue& queue, const std::optional<ReadyNetwork>& ready,
                                      const WindowShape& shape) {
  if (!ready) return std::nullopt;
  Network network{.runner = ready->runner, .outputs = ready->outputs};
  if (!ready->fused) return network;
  const nn::IntegerNetwork& integers = ready->fused->network();
  network.layers.push_back(nn::on_gpu::ByteLayer::upload(queue, integers.first, ready->fused->slots(), shape.times));
  for (const nn::IntegerLayer& layer : integers.later) {
    std::vector<int> slots(layer.inputs);
    std::iota(slots.begin(), slots.end(), 0);
    network.layers.push_back(nn::on_gpu::ByteLayer::upload(queue, layer, slots, 1));
  }
  std::vector<float> index_weights;
  for (const auto& weights : integers.float_weights)
    index_weights.insert(index_weights.end(), weights.begin(), weights.end());
  network.index_weights = queue.upload(index_weights);
  return network;
}

}  // namespace

Tables::Tables(gpu::Queue& queue, const Setup& setup)
    : plane(upload_plane(queue, setup.geometry, setup.settings)),
      settings(setup.settings),
      readout(setup.readout),
      thresholds(setup.thresholds),
      gains(upload_map(queue, setup.gains, setup.geometry.sectors())),
      pedestals(upload_map(queue, setup.pedestals, setup.geometry.sectors())),
      shape(setup.neural.shape),
      class_cut(setup.neural.cut),
      classifier(upload_network(queue, setup.neural.classifier, shape)),
      regressor(upload_network(queue, setup.neural.regressor, shape)),
      pair_regressor(upload_network(queue, setup.neural.pair_regressor, shape)) {}

}  // namespace driftline::tpc::on_gpu
