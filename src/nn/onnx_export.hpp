#pragma once

#include "driftline/nn/model.hpp"

namespace driftline::nn {

struct ExportedNetwork {
  Network network;
  bool ends_in_sigmoid;  ///< The layers stop before it.
};

/// As read_dense_onnx, and also what a framework's exporter leaves around the layers: constants that shift or scale the
/// values, which are folded into a layer, and nodes that only change their shape.
ExportedNetwork read_exported_onnx(std::span<const std::byte> file, const OnnxOptions& options);

}  // namespace driftline::nn
