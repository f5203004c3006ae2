#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace driftline::nn {

struct DenseLayer {
  std::size_t inputs;
  std::size_t outputs;
  std::vector<float> weights;  ///< By output, then input.
  std::vector<float> biases;
  bool rectified;  ///< Followed by a ReLU,
  float leak = 0;  ///< whose slope below zero is this, from 0 to 1.
};

/// A small perceptron.
struct Network {
  static constexpr std::size_t max_width = 256;

  std::vector<DenseLayer> layers;
  std::map<std::string, std::string> metadata;

  [[nodiscard]] std::size_t inputs() const { return layers.front().inputs; }
  [[nodiscard]] std::size_t outputs() const { return layers.back().outputs; }

  /// From the bytes of an ONNX file that holds a chain of float32 Gemm, or MatMul and Add, BatchNormalization, and Relu
  /// or LeakyRelu nodes. Throws InputError for a damaged file, any other graph, or weights that are not finite.
  static Network from_onnx(std::span<const std::byte> file);
};

}  // namespace driftline::nn
