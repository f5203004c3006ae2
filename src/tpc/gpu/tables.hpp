#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "driftline/nn/model.hpp"
#include "nn/gpu/byte_layer.hpp"
#include "tpc/gpu/tiling.hpp"
#include "tpc/neural/class_cut.hpp"
#include "tpc/neural/window_shape.hpp"
#include "tpc/rules/thresholds.hpp"

namespace driftline::tpc {

struct Setup;

namespace on_gpu {

struct Plane {
  Span<const Row> rows;
  Span<const Column> columns;
  Span<const std::uint8_t> blind_spots;  ///< One for each pad of a sector.

  [[nodiscard]] DRIFTLINE_RULE int pads() const { return blind_spots.size(); }
};

/// One sector of a PadMap.
struct PadValues {
  float usual;
  Span<const float> values;

  DRIFTLINE_RULE float operator[](int pad) const { return values.empty() ? usual : values[pad]; }
};

/// A ReadyNetwork. If it has a runner, it has no layers.
struct Network {
  std::vector<nn::on_gpu::ByteLayer> layers;
  Span<const float> index_weights;  ///< Of the first layer, by input and output.
  std::shared_ptr<const nn::Runner> runner;
  int outputs;
};

/// The Setup, as far as kernels read it.
struct Tables {
  Tables(gpu::Queue& queue, const Setup& setup);

  Plane plane;
  Settings settings;
  Readout readout;
  Thresholds thresholds;
  std::vector<PadValues> gains;  ///< By sector.
  std::vector<PadValues> pedestals;
  WindowShape shape;
  ClassCut class_cut;
  std::optional<Network> classifier;
  std::optional<Network> regressor;
  std::optional<Network> pair_regressor;
};

}  // namespace on_gpu
}  // namespace driftline::tpc
