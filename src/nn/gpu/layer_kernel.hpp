#pragma once

// Inputs of 15 bits times weights of 16, as four products of bytes on tensor cores. Integer sums are exact in any
// order, so these are the CPU's.

#include "gpu/launch.hpp"
#include "gpu/tensor_core.hpp"
#include "nn/gpu/byte_layer.hpp"

namespace driftline::nn::on_gpu {

using gpu::TensorCore;

inline constexpr int samples_per_block = 2 * TensorCore::rows;
inline constexpr int layer_threads = ByteLayer::outputs_per_block / TensorCore::rows * TensorCore::team;
using LayerBlock = gpu::Block<layer_threads>;

/// One chunk of the inputs of a block's samples. An input is 128 high + low, and may be marked.
struct alignas(16) Operands {
  /// The padding puts the rows that a team reads together into different banks.
  static constexpr int stride = ByteLayer::most_chunk_inputs + 16;

  std::int8_t high[samples_per_block][stride];
  std::int8_t low[samples_per_block][stride];
  std::int8_t mark[samples_per_block][stride];

  DRIFTLINE_RULE void set(int sample, int input, int value, bool marked) {
    high[sample][input] = static_cast<std::int8_t>(value >> 7);
    low[sample][input] = static_cast<std::int8_t>(value & 127);
    mark[sample][input] = marked ? 1 : 0;
  }
};

/// A block takes some samples to some outputs, and each of its teams a share of those outputs. Source has:
/// - Shared, and prepare(block, shared, first sample, samples), which fills it;
/// - gather(block, shared, first sample, samples, first input, inputs, operands);
/// - value(shared, sample in the block, output, sum, sum of the weights of marked inputs);
/// - has_marks.
template <class Source>
struct LayerKernel {
  static constexpr int threads = layer_threads;
  static constexpr int resident_blocks = 1;
  struct Shared {
    Operands operands;
    Source::Shared source;
  };

  ByteLayer layer;
  Source source;
  int samples;
  gpu::Span<float> values;

  /// Of one plane of the operands, with the weights' high and low bytes.
  struct Products {
    std::int32_t high[TensorCore::sums];
    std::int32_t low[TensorCore::sums];

    [[nodiscard]] DRIFTLINE_RULE std::int64_t total(int sum) const { return std::int64_t{high[sum]} * 256 + low[sum]; }
  };
  struct Sums {
    Products high;
    Products low;
    Products mark;
  };
  static constexpr int tiles = samples_per_block / TensorCore::rows;

  [[nodiscard]] DRIFTLINE_RULE int groups() const { return (layer.outputs - 1) / ByteLayer::outputs_per_block + 1; }

  DRIFTLINE_RULE void multiply(const Operands& operands, int member, int first_output, int chunk,
                               Sums (&sums)[tiles]) const {
    const int stride = layer.chunks * layer.chunk_bytes;
    for (int input = 0; input < layer.chunk_bytes; input += TensorCore::depth) {
      const int weights = first_output * stride + chunk * layer.chunk_bytes + input;
      const auto add = [&](Products& products, const std::int8_t* plane) {
        TensorCore::multiply(products.high, member, plane, Operands::stride, &layer.high[weights], stride);
        TensorCore::multiply(products.low, member, plane, Operands::stride, &layer.low[weights], stride);
      };
      DRIFTLINE_UNROLL
      for (int tile = 0; tile < tiles; ++tile) {
        const int row = tile * TensorCore::rows;
        add(sums[tile].high, &operands.high[row][input]);
        add(sums[tile].low, &operands.low[row][input]);
        if (Source::has_marks) add(sums[tile].mark, &operands.mark[row][input]);
      }
    }
  }

  DRIFTLINE_RULE void operator()(const LayerBlock& block, Shared& shared) const {
    const int first = block.index / groups() * samples_per_block;
    const int count = minimum(samples - first, int{samples_per_block});
    const auto first_output_of = [&](int thread) {
      return block.index % groups() * ByteLayer::outputs_per_block + thread / TensorCore::team * TensorCore::rows;
    };
    LayerBlock::Own<Sums[tiles]> sums;
    source.prepare(block, shared.source, first, count);
    // What a chunk leaves unset meets zero weights, or belongs to no sample.
    for (int chunk = 0; chunk < layer.chunks; ++chunk) {
      const int input = chunk * layer.chunk_inputs;
      source.gather(block, shared.source, first, count, input, minimum(layer.inputs - input, layer.chunk_inputs),
                    shared.operands);
      block.in_each_thread([&](int thread) {
        multiply(shared.operands, thread % TensorCore::team, first_output_of(thread), chunk, sums[thread]);
      });
    }
    block.in_each_thread([&](int thread) {
      DRIFTLINE_UNROLL
      for (int own = 0; own < tiles * TensorCore::sums; ++own) {
        const int sum = own % TensorCore::sums;
        const Sums& tile = sums[thread][own / TensorCore::sums];
        const int sample = own / TensorCore::sums * TensorCore::rows + TensorCore::left_row(thread % TensorCore::team);
        const int output = first_output_of(thread) + TensorCore::right_row(thread % TensorCore::team, sum);
        if (sample >= count || output >= layer.outputs) continue;
        const float value = source.value(shared.source, sample, output,
                                         tile.high.total(sum) * 128 + tile.low.total(sum), tile.mark.total(sum));
        values[(first + sample) * layer.outputs + output] = value;
      }
    });
  }
};

/// A row of layer.outputs values for each sample.
template <class Source>
gpu::Span<float> run_layer(gpu::Queue& queue, const ByteLayer& layer, const Source& source, int samples) {
  const LayerKernel<Source> kernel{layer, source, samples,
                                   queue.allocate<float>(static_cast<std::size_t>(samples) * layer.outputs)};
  gpu::for_each_block(queue, (samples + samples_per_block - 1) / samples_per_block * kernel.groups(), kernel);
  return kernel.values;
}

}  // namespace driftline::nn::on_gpu
