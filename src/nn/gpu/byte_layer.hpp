#pragma once

#include <cstdint>
#include <span>

#include "gpu/queue.hpp"
#include "nn/integer_rules.hpp"

namespace driftline::nn {

struct IntegerLayer;

namespace on_gpu {

/// An IntegerLayer on the device. Tensor cores multiply bytes, so a weight is held as 256 high + low.
struct ByteLayer {
  static constexpr int most_chunk_inputs = 352;
  static constexpr int outputs_per_block = 32;

  /// Takes the inputs `slots` of `layer` in that order, and keeps each `group` of them in one chunk.
  static ByteLayer upload(gpu::Queue& queue, const IntegerLayer& layer, std::span<const int> slots, int group);

  int inputs;
  int outputs;
  int chunk_inputs;  ///< So many pass through shared memory at a time.
  int chunk_bytes;   ///< The same, filled up with zero weights to the tensor core's depth.
  int chunks;
  gpu::Span<const std::int8_t> high;  ///< By output, chunk and input.
  gpu::Span<const std::uint8_t> low;
  gpu::Span<const float> scales;
  gpu::Span<const float> biases;
  Activation activation;
};

/// From one row of values per sample to the next layer's.
gpu::Span<float> apply(gpu::Queue& queue, const ByteLayer& layer, gpu::Span<const float> values);

}  // namespace on_gpu
}  // namespace driftline::nn
