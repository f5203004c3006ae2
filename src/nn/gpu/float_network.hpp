#pragma once

#include <array>
#include <span>
#include <vector>

#include "gpu/queue.hpp"
#include "nn/dense.hpp"

namespace driftline::nn::on_gpu {

/// A Network on the device. One thread runs one sample, with the CPU's float operations in the CPU's order.
struct FloatNetwork {
  struct Layer {
    std::size_t inputs;
    std::size_t outputs;
    std::span<const float> weights;
    std::span<const float> biases;
    bool rectified;
    float leak;
  };

  static FloatNetwork upload(gpu::Queue& queue, const Network& network) {
    std::vector<Layer> layers;
    layers.reserve(network.layers.size());
    for (const DenseLayer& layer : network.layers) {
      layers.push_back({layer.inputs, layer.outputs, queue.upload(layer.weights).view(),
                        queue.upload(layer.biases).view(), layer.rectified, layer.leak});
    }
    return {queue.upload(layers).view()};
  }

  template <std::size_t Outputs, std::size_t Inputs>
  [[nodiscard]] DRIFTLINE_RULE std::array<float, Outputs> evaluate(const std::array<float, Inputs>& inputs) const {
    float values[Network::max_width];
    float spare[Network::max_width];
    for (std::size_t input = 0; input < Inputs; ++input) values[input] = inputs[input];
    const float* results = nn::apply(*this, values, spare);
    std::array<float, Outputs> outputs;
    for (std::size_t output = 0; output < Outputs; ++output) outputs[output] = results[output];
    return outputs;
  }

  std::span<const Layer> layers;
};

}  // namespace driftline::nn::on_gpu
