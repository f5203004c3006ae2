#pragma once

// A perceptron whose sums are all taken in integers, and so come out the same in any order and on any hardware.
// Floats only scale the sums, one value at a time. Between layers each sample is rounded to 15 bits of its own
// largest value, so there is no range to calibrate and nothing saturates.

#include <hwy/aligned_allocator.h>

#include <cstdint>
#include <span>
#include <vector>

#include "driftline/nn/network.hpp"
#include "nn/integer_rules.hpp"

namespace driftline::nn {

inline constexpr int largest_first_weight = 32767;
/// The first layer's sums fit 32 bits while its inputs, none negative, add up to no more than this.
inline constexpr int safe_input_total = INT32_MAX / largest_first_weight;

/// Output = scale * (sum of weight * input) + bias.
struct IntegerLayer {
  /// Outputs are filled up with zeros to a multiple of this, the widest vector.
  static constexpr std::size_t granule = 16;

  std::size_t inputs;
  std::size_t outputs;
  hwy::AlignedVector<std::int16_t> weights;  ///< By pair of inputs, output, and input of the pair.
  hwy::AlignedVector<float> scales;
  hwy::AlignedVector<float> biases;
  Activation activation;

  [[nodiscard]] std::size_t place(std::size_t input, std::size_t output) const {
    return 2 * (input / 2 * outputs + output) + input % 2;
  }
  [[nodiscard]] int weight(std::size_t input, std::size_t output) const { return weights[place(input, output)]; }
};

/// The caller applies the first layer, because it knows where the integer inputs lie.
struct IntegerNetwork {
  /// Input i of `network` becomes integer input `slots[i]` of `slot_count`. The inputs after those stay floats.
  IntegerNetwork(Network network, std::span<const int> slots, std::size_t slot_count);

  void add_sigmoid() { (later.empty() ? first : later.back()).activation.squashes = true; }

  /// From the outputs of the first layer to those of the last.
  [[nodiscard]] std::vector<float> apply_later_layers(std::vector<float> values) const;

  IntegerLayer first;
  std::vector<hwy::AlignedVector<float>> float_weights;  ///< Of the first layer, by input and then output.
  std::vector<IntegerLayer> later;
  std::size_t widest = 0;
};

}  // namespace driftline::nn
