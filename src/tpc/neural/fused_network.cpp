#include "tpc/neural/fused_network.hpp"

#include <utility>

#include "tpc/neural/rules.hpp"

namespace driftline::tpc {
namespace {

std::vector<int> slots_of_inputs(const WindowShape& shape) {
  std::vector<int> slots;
  for (int row = 0; row < shape.rows; ++row) {
    for (int pad = 0; pad < shape.pads; ++pad) {
      for (int time = 0; time < shape.times; ++time) slots.push_back(shape.place(row, pad, time));
    }
  }
  return slots;
}

}  // namespace

FusedNetwork::FusedNetwork(const nn::Network& network, const WindowShape& shape, float boundary_value)
    : shape_(shape),
      boundary_value_(boundary_value),
      slots_(slots_of_inputs(shape)),
      network_(network, slots_, (slots_.size() + 1) / 2 * 2),
      summed_areas_(area(shape.rows, 0, 0)) {
  for (int row = 0; row < shape.rows; ++row) {
    for (std::size_t output = 0; output < network_.first.outputs; ++output) {
      for (int time = 0; time < shape.times; ++time) {
        int in_line = 0;
        for (int pad = 0; pad < shape.pads; ++pad) {
          in_line += network_.first.weight(shape.place(row, pad, time), output);
          summed_areas_[area(row, pad + 1, time + 1) + output] =
              summed_areas_[area(row, pad + 1, time) + output] + in_line;
        }
      }
    }
  }
}

std::vector<float> FusedNetwork::evaluate(std::span<const int> charges, int peak_charge,
                                          std::span<const float> index_values) const {
  const nn::IntegerLayer& layer = network_.first;
  std::vector<std::int64_t> sums(layer.outputs);
  std::vector<std::int64_t> boundary_weights(layer.outputs);
  for (std::size_t input = 0; input < charges.size(); ++input) {
    for (std::size_t output = 0; charges[input] != 0 && output < layer.outputs; ++output) {
      const std::int64_t weight = layer.weight(slots_[input], output);
      if (charges[input] == boundary_cell) {
        boundary_weights[output] += weight;
      } else {
        sums[output] += weight * charges[input];
      }
    }
  }
  std::vector<float> values(layer.outputs);
  for (std::size_t output = 0; output < layer.outputs; ++output) {
    float value = first_layer_value(sums[output], peak_charge, boundary_weights[output], boundary_value_,
                                    layer.scales[output], layer.biases[output]);
    for (std::size_t index = 0; index < network_.float_weights.size(); ++index) {
      value += index_values[index] * network_.float_weights[index][output];
    }
    values[output] = layer.activation(value);
  }
  return network_.apply_later_layers(std::move(values));
}

}  // namespace driftline::tpc
