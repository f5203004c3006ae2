#pragma once

#include "core/scalar_lane.hpp"
#include "driftline/nn/network.hpp"

namespace driftline::nn {

/// `Count` outputs at once, whose independent sums hide the latency of an addition.
template <std::size_t Count, class Layer, class F>
DRIFTLINE_RULE void apply_rows(const Layer& layer, std::size_t first, const F* inputs, F* outputs) {
  const float* weights = layer.weights.data() + first * layer.inputs;
  F sums[Count];
  DRIFTLINE_UNROLL
  for (std::size_t row = 0; row < Count; ++row) sums[row] = F(layer.biases[first + row]);
  for (std::size_t input = 0; input < layer.inputs; ++input) {
    DRIFTLINE_UNROLL
    for (std::size_t row = 0; row < Count; ++row)
      sums[row] = sums[row] + inputs[input] * weights[row * layer.inputs + input];
  }
  DRIFTLINE_UNROLL
  for (std::size_t row = 0; row < Count; ++row) {
    const F below_zero = layer.leak == 0 ? F(0.0F) : sums[row] * layer.leak;
    outputs[first + row] = layer.rectified ? where(sums[row] > 0.0F, sums[row], below_zero) : sums[row];
  }
}

/// Takes the inputs in `values`. Returns whichever of the two buffers holds the outputs.
template <class AnyNetwork, class F>
DRIFTLINE_RULE const F* apply(const AnyNetwork& network, F* values, F* spare) {
  constexpr std::size_t block = 8;
  for (const auto& layer : network.layers) {
    std::size_t row = 0;
    for (; row + block <= layer.outputs; row += block) apply_rows<block>(layer, row, values, spare);
    for (; row < layer.outputs; ++row) apply_rows<1>(layer, row, values, spare);
    F* const outputs = spare;
    spare = values;
    values = outputs;
  }
  return values;
}

}  // namespace driftline::nn
