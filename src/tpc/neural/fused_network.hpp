#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nn/integer_network.hpp"
#include "tpc/neural/window_shape.hpp"

namespace driftline::tpc {

/// A dense network that reads integer charges, with no input tensor. Its first layer is linear, so
/// W (charges / q) = (W charges) / q, plus the boundary value times the weights of the cells that hold it.
class FusedNetwork {
 public:
  FusedNetwork(const nn::Network& network, const WindowShape& shape, float boundary_value);

  void add_sigmoid() { network_.add_sigmoid(); }

  /// The plain form. `charges` are in the order of the network's inputs.
  [[nodiscard]] std::vector<float> evaluate(std::span<const int> charges, int peak_charge,
                                            std::span<const float> index_values) const;

  [[nodiscard]] const nn::IntegerNetwork& network() const { return network_; }
  /// Of each cell, in the order of the inputs.
  [[nodiscard]] std::span<const int> slots() const { return slots_; }
  [[nodiscard]] float boundary_value() const { return boundary_value_; }

  /// For each output of the first layer, the sum of its weights in `row` on earlier pads and at earlier times.
  /// Four of these give the sum over a WindowPart.
  [[nodiscard]] const std::int32_t* weights_before(int row, int pad, int time) const {
    return &summed_areas_[area(row, pad, time)];
  }

 private:
  [[nodiscard]] std::size_t area(int row, int pad, int time) const {
    return ((row * (shape_.times + 1) + time) * (shape_.pads + 1) + pad) * network_.first.outputs;
  }

  WindowShape shape_;
  float boundary_value_;
  std::vector<int> slots_;
  nn::IntegerNetwork network_;
  hwy::AlignedVector<std::int32_t> summed_areas_;
};

}  // namespace driftline::tpc
