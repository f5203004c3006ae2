#include "nn/gpu/byte_layer.hpp"

#include <algorithm>
#include <vector>

#include "gpu/tensor_core.hpp"
#include "nn/integer_network.hpp"

namespace driftline::nn::on_gpu {

ByteLayer ByteLayer::upload(gpu::Queue& queue, const IntegerLayer& layer, std::span<const int> slots, int group) {
  const std::size_t chunk_inputs = std::min<std::size_t>(slots.size(), most_chunk_inputs - most_chunk_inputs % group);
  const std::size_t chunk_bytes = hwy::RoundUpTo(chunk_inputs, gpu::TensorCore::depth);
  const std::size_t chunks = hwy::DivCeil(slots.size(), chunk_inputs);
  std::vector<std::int8_t> high(hwy::RoundUpTo(layer.outputs, outputs_per_block) * chunks * chunk_bytes);
  std::vector<std::uint8_t> low(high.size());
  for (std::size_t output = 0; output < layer.outputs; ++output) {
    for (std::size_t input = 0; input < slots.size(); ++input) {
      const std::size_t place = (output * chunks + input / chunk_inputs) * chunk_bytes + input % chunk_inputs;
      const int weight = layer.weight(slots[input], output);
      high[place] = static_cast<std::int8_t>(weight >> 8);
      low[place] = static_cast<std::uint8_t>(weight);
    }
  }
  return {static_cast<int>(slots.size()),
          static_cast<int>(layer.outputs),
          static_cast<int>(chunk_inputs),
          static_cast<int>(chunk_bytes),
          static_cast<int>(chunks),
          queue.upload(high),
          queue.upload(low),
          queue.upload(layer.scales),
          queue.upload(layer.biases),
          layer.activation};
}

}  // namespace driftline::nn::on_gpu
