#include "nn/integer_network.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>

#include "driftline/error.hpp"
#include "driftline/nn/model.hpp"

namespace driftline::nn {
namespace {

constexpr std::size_t widest_hidden_layer = 512;

std::size_t filled_up(std::size_t count) { return hwy::RoundUpTo(count, IntegerLayer::granule); }

std::span<const float> weights_of(const DenseLayer& layer, std::size_t output) {
  return std::span(layer.weights).subspan(output * layer.inputs, layer.inputs);
}

double sum_of_magnitudes(std::span<const float> values) {
  return std::accumulate(values.begin(), values.end(), 0.0, [](double sum, float x) { return sum + std::abs(x); });
}

/// A ReLU commutes with scaling, so each hidden value can be given the size of its effect on the next layer.
/// Rounding a sample's values to one step then costs each of them the same.
void balance(Network& network) {
  for (std::size_t index = network.layers.size() - 1; index > 0; --index) {
    DenseLayer& next = network.layers[index];
    DenseLayer& layer = network.layers[index - 1];
    for (std::size_t unit = 0; unit < layer.outputs; ++unit) {
      float effect = 0;
      for (std::size_t i = unit; i < next.weights.size(); i += next.inputs)
        effect = std::max(effect, std::abs(next.weights[i]));
      for (std::size_t i = unit; effect > 0 && i < next.weights.size(); i += next.inputs) next.weights[i] /= effect;
      for (std::size_t input = 0; input < layer.inputs; ++input) layer.weights[unit * layer.inputs + input] *= effect;
      layer.biases[unit] *= effect;
    }
  }
}

/// Each output has its own step: the finest that keeps a weight in 16 bits and their magnitudes' sum in `largest_sum`.
IntegerLayer rounded(const DenseLayer& dense, std::span<const int> slots, std::size_t slot_count, double largest_sum) {
  const std::size_t outputs = filled_up(dense.outputs);
  IntegerLayer layer{.inputs = slot_count, .outputs = outputs, .activation = {dense.rectified ? dense.leak : 1}};
  layer.weights.resize(slot_count * outputs);
  layer.scales.resize(outputs);
  layer.biases.resize(outputs);
  for (std::size_t output = 0; output < dense.outputs; ++output) {
    const auto weights = weights_of(dense, output).first(slots.size());
    double step = sum_of_magnitudes(weights) / largest_sum;
    for (const double weight : weights) step = std::max(step, std::abs(weight) / largest_first_weight);
    for (std::size_t input = 0; step > 0 && input < weights.size(); ++input) {
      layer.weights[layer.place(slots[input], output)] = static_cast<std::int16_t>(std::lround(weights[input] / step));
    }
    layer.scales[output] = static_cast<float>(step);
    layer.biases[output] = dense.biases[output];
  }
  return layer;
}

}  // namespace

void require_quantisable(const Network& network) {
  if (network.layers.empty()) throw InputError("the network has no layers");
  std::size_t inputs = network.inputs();
  for (const DenseLayer& layer : network.layers) {
    if (layer.inputs != inputs || layer.outputs == 0 || layer.weights.size() != layer.inputs * layer.outputs ||
        layer.biases.size() != layer.outputs) {
      throw InputError("the sizes of the network's layers do not fit together");
    }
    if (layer.outputs > widest_hidden_layer) {
      throw InputError(std::format("a layer has {} outputs, more than {}", layer.outputs, widest_hidden_layer));
    }
    if (std::isnan(layer.leak) || layer.leak < 0 || layer.leak > 1)
      throw InputError("a ReLU's leak must be from 0 to 1");
    inputs = layer.outputs;
  }
  Network balanced = network;
  balance(balanced);
  double bound = INT16_MAX;
  for (const DenseLayer& layer : balanced.layers) {
    double next = 0;
    for (std::size_t output = 0; output < layer.outputs; ++output) {
      const double value = bound * sum_of_magnitudes(weights_of(layer, output)) + std::abs(layer.biases[output]);
      if (!std::isfinite(value) || value > 1e36)
        throw InputError("the weights are so large that a value could overflow");
      next = std::max(next, value);
    }
    bound = next;
  }
}

IntegerNetwork::IntegerNetwork(Network network, std::span<const int> slots, std::size_t slot_count) {
  balance(network);
  const DenseLayer& front = network.layers.front();
  first = rounded(front, slots, slot_count, INT32_MAX / 2.0);
  widest = first.outputs;
  for (std::size_t input = slots.size(); input < front.inputs; ++input) {
    auto& weights = float_weights.emplace_back(first.outputs);
    for (std::size_t output = 0; output < front.outputs; ++output) weights[output] = weights_of(front, output)[input];
  }
  for (const DenseLayer& dense : std::span(network.layers).subspan(1)) {
    std::vector<int> same(dense.inputs);
    std::iota(same.begin(), same.end(), 0);
    // Each weight may be rounded up by a half.
    const double largest_sum = double{INT32_MAX} / largest_activation - static_cast<double>(dense.inputs);
    later.push_back(rounded(dense, same, filled_up(dense.inputs), largest_sum));
    widest = std::max(widest, later.back().outputs);
  }
}

std::vector<float> IntegerNetwork::apply_later_layers(std::vector<float> values) const {
  for (const IntegerLayer& layer : later) {
    const float range = range_of(values.data(), static_cast<int>(values.size()));
    std::vector<int> sums(layer.outputs);
    for (std::size_t input = 0; input < layer.inputs; ++input) {
      const int activation = activation_of(values[input], range);
      for (std::size_t output = 0; output < layer.outputs; ++output)
        sums[output] += activation * layer.weight(input, output);
    }
    values.resize(layer.outputs);
    for (std::size_t output = 0; output < layer.outputs; ++output)
      values[output] = layer.activation(value_of(sums[output], range, layer.scales[output], layer.biases[output]));
  }
  return values;
}

}  // namespace driftline::nn
