#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <vector>

#include "gpu/launch.hpp"
#include "nn/dense.hpp"

namespace driftline::nn::on_gpu {

/// A Network on the device. A block runs a few samples in shared memory, as many as its widest layer leaves room for.
/// Each sum is one thread's, with the CPU's float operations in the CPU's order.
struct FloatNetwork {
  static constexpr int threads = 512;
  static constexpr int most_samples = 32;
  static constexpr int room = 8 * (Network::max_width + 1);

  struct Shared {
    float values[2][room];
  };

  struct Layer {
    std::uint32_t inputs;
    std::uint32_t outputs;
    std::span<const float> weights;
    std::span<const float> biases;
    bool rectified;
    float leak;
  };

  static FloatNetwork upload(gpu::Queue& queue, const Network& network) {
    std::vector<Layer> layers;
    layers.reserve(network.layers.size());
    std::uint32_t widest = 0;
    for (const DenseLayer& layer : network.layers) {
      layers.push_back({static_cast<std::uint32_t>(layer.inputs), static_cast<std::uint32_t>(layer.outputs),
                        queue.upload(layer.weights).view(), queue.upload(layer.biases).view(), layer.rectified,
                        layer.leak});
      widest = std::max({widest, layers.back().inputs, layers.back().outputs});
    }
    const std::uint32_t stride = widest | 1;
    return {queue.upload(layers).view(), static_cast<int>(stride),
            std::countr_zero(std::bit_floor(std::min<std::uint32_t>(room / stride, most_samples)))};
  }

  [[nodiscard]] DRIFTLINE_RULE int samples() const { return 1 << sample_bits; }
  [[nodiscard]] DRIFTLINE_RULE int start_of(int sample) const { return sample * stride; }
  [[nodiscard]] DRIFTLINE_RULE float* inputs_of(Shared& shared, int sample) const {
    return &shared.values[0][start_of(sample)];
  }
  [[nodiscard]] DRIFTLINE_RULE const float* outputs_of(const Shared& shared, int sample) const {
    return &shared.values[layers.size() % 2][start_of(sample)];
  }

  /// A phase for each layer, on the samples for which takes(sample).
  template <class Takes>
  DRIFTLINE_RULE void evaluate(const gpu::Block<threads>& block, Shared& shared, const Takes& takes) const {
    for (std::size_t depth = 0; depth < layers.size(); ++depth) {
      const Layer layer = layers[depth];
      block.for_each(static_cast<int>(layer.outputs + 1) / 2 << sample_bits, [&](int item) {
        const int sample = item & (samples() - 1);
        if (!takes(sample)) return;
        const auto row = static_cast<std::uint32_t>(item >> sample_bits) * 2;
        const float* inputs = &shared.values[depth % 2][start_of(sample)];
        float* outputs = &shared.values[1 - depth % 2][start_of(sample)];
        if (row + 1 < layer.outputs) {
          apply_rows<2>(layer, row, inputs, outputs);
        } else {
          apply_rows<1>(layer, row, inputs, outputs);
        }
      });
    }
  }

  std::span<const Layer> layers;
  int stride;  ///< Between samples. It is odd, so that they lie in different banks.
  int sample_bits;
};

}  // namespace driftline::nn::on_gpu
