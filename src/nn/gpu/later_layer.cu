#include "nn/gpu/layer_kernel.hpp"
#include "nn/integer_rules.hpp"

namespace driftline::nn::on_gpu {
namespace {

struct EarlierValues {
  static constexpr bool has_marks = false;
  struct Shared {
    float range[samples_per_block];
  };

  ByteLayer layer;
  gpu::Span<const float> values;

  DRIFTLINE_RULE void prepare(const LayerBlock& block, Shared& shared, int first, int samples) const {
    block.for_each(samples, [&](int sample) {
      shared.range[sample] = range_of(&values[std::int64_t{first + sample} * layer.inputs], layer.inputs);
    });
  }

  DRIFTLINE_RULE void gather(const LayerBlock& block, const Shared& shared, int first, int samples, int first_input,
                             int inputs, Operands& operands) const {
    block.for_each(samples * inputs, [&](int item) {
      const int sample = item / inputs;
      const float value = values[(first + sample) * layer.inputs + first_input + item % inputs];
      operands.set(sample, item % inputs, activation_of(value, shared.range[sample]), false);
    });
  }

  [[nodiscard]] DRIFTLINE_RULE float value(const Shared& shared, int sample, int output, std::int64_t sum,
                                           std::int64_t /*marked*/) const {
    return layer.activation(
        value_of(static_cast<int>(sum), shared.range[sample], layer.scales[output], layer.biases[output]));
  }
};

}  // namespace

gpu::Span<float> apply(gpu::Queue& queue, const ByteLayer& layer, gpu::Span<const float> values) {
  return run_layer(queue, layer, EarlierValues{layer, values}, values.size() / layer.inputs);
}

}  // namespace driftline::nn::on_gpu
