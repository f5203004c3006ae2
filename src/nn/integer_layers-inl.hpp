// An IntegerNetwork on vectors: the sparse first layer with one output to a lane, the others with one sample.
#if defined(DRIFTLINE_NN_INTEGER_LAYERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_NN_INTEGER_LAYERS_INL
#undef DRIFTLINE_NN_INTEGER_LAYERS_INL
#else
#define DRIFTLINE_NN_INTEGER_LAYERS_INL
#endif

#include <algorithm>
#include <array>
#include <cstring>

#include "core/transpose-inl.hpp"
#include "nn/integer_network.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::nn::HWY_NAMESPACE {
using namespace driftline::HWY_NAMESPACE;

/// Adds to each lane the products of its two halves in `a` and in `b`.
HWY_INLINE Ints add_products(const Ints& sum, const Ints& a, const Ints& b) {
#if HWY_TARGET <= HWY_AVX3_DL
  auto unused = sum.raw;
  return hn::ReorderWidenMulAccumulate(Ints::Tag{}, same_bits<Shorts>(a).raw, same_bits<Shorts>(b).raw, sum.raw,
                                       unused);
#else
  return sum + hn::WidenMulPairwiseAdd(Ints::Tag{}, same_bits<Shorts>(a).raw, same_bits<Shorts>(b).raw);
#endif
}

/// The pairs of inputs that are not both zero, filled up with zeros to a multiple of sparse_step.
struct SparseInputs {
  const std::int32_t* values;
  const std::int32_t* pairs;
  std::size_t size;
};

/// Hands `finish` the number of the first output of each vector, and its sums.
template <std::size_t Vectors, class Finish>
HWY_INLINE void sum_sparse_block(const IntegerLayer& layer, const SparseInputs& inputs, std::size_t first,
                                 const Finish& finish) {
  // A narrow block is summed in several parts, or each addition would wait for the last.
  constexpr std::size_t parts = Vectors > 4 ? 1 : 2;
  const std::int16_t* weights = layer.weights.data() + 2 * first;
  const std::size_t stride = 2 * layer.outputs;
  Ints sums[parts * Vectors];
  DRIFTLINE_UNROLL
  for (Ints& sum : sums) sum = 0;
  for (std::size_t entry = 0; entry < inputs.size; entry += sparse_step) {
    DRIFTLINE_UNROLL
    for (std::size_t step = 0; step < sparse_step; ++step) {
      const Ints pair = inputs.values[entry + step];
      const std::int16_t* from = weights + stride * static_cast<std::uint32_t>(inputs.pairs[entry + step]);
      DRIFTLINE_UNROLL
      for (std::size_t k = 0; k < Vectors; ++k) {
        Ints& sum = sums[step % parts * Vectors + k];
        sum = add_products(sum, pair, same_bits<Ints>(Shorts::load(from + k * Shorts::count)));
      }
    }
  }
  DRIFTLINE_UNROLL
  for (std::size_t k = 0; k < Vectors; ++k)
    finish(first + k * Ints::count, parts == 1 ? sums[k] : sums[k] + sums[(parts - 1) * Vectors + k]);
}

/// The inputs must not add up to more than safe_input_total.
template <class Finish>
HWY_INLINE void sum_sparse(const IntegerLayer& layer, const SparseInputs& inputs, const Finish& finish) {
  constexpr std::size_t granule = IntegerLayer::granule / Ints::count;
  constexpr std::size_t most = std::min<std::size_t>(4 * granule, 8);
  std::size_t first = 0;
  for (; first + most * Ints::count <= layer.outputs; first += most * Ints::count)
    sum_sparse_block<most>(layer, inputs, first, finish);
  if (first + 2 * IntegerLayer::granule <= layer.outputs) {
    sum_sparse_block<2 * granule>(layer, inputs, first, finish);
    first += 2 * IntegerLayer::granule;
  }
  if (first < layer.outputs) sum_sparse_block<granule>(layer, inputs, first, finish);
}

/// Counts each sample's values in steps of its own, two to a lane, and returns the steps.
HWY_INLINE Floats round_samples(const float* values, std::size_t count, std::int32_t* pairs) {
  const auto value = [&](std::size_t index) HWY_ATTR { return Floats::load(values + index * Floats::count); };
  Floats range = least_activation_range;
  for (std::size_t i = 0; i < count; i += 4) {
    range = maximum(range, maximum(maximum(magnitude(value(i)), magnitude(value(i + 1))),
                                   maximum(magnitude(value(i + 2)), magnitude(value(i + 3)))));
  }
  const Floats per_step = Floats(largest_activation) / range;
  const auto rounded = [&](std::size_t index) HWY_ATTR { return nearest_int(value(index) * per_step); };
  for (std::size_t i = 0; i < count; i += 2, pairs += Ints::count)
    ((rounded(i) & 0xFFFF) | rounded(i + 1) << 16).store(pairs);
  return range * (1.0F / largest_activation);
}

template <std::size_t Outputs>
HWY_INLINE void apply_block(const IntegerLayer& layer, std::size_t first, const std::int32_t* pairs,
                            const Floats& steps, float* values) {
  const std::int16_t* weights = layer.weights.data() + 2 * first;
  Ints sums[Outputs];
  DRIFTLINE_UNROLL
  for (Ints& sum : sums) sum = 0;
  for (std::size_t input = 0; input < layer.inputs; input += 2, weights += 2 * layer.outputs, pairs += Ints::count) {
    const Ints pair = Ints::load(pairs);
    DRIFTLINE_UNROLL
    for (std::size_t k = 0; k < Outputs; ++k) {
      std::int32_t two_weights = 0;
      std::memcpy(&two_weights, weights + 2 * k, sizeof two_weights);
      sums[k] = add_products(sums[k], pair, two_weights);
    }
  }
  const Floats lowest = layer.rectified ? 0 : hwy::LowestValue<float>();
  const float* scales = &layer.scales[first];
  const float* biases = &layer.biases[first];
  DRIFTLINE_UNROLL
  for (std::size_t k = 0; k < Outputs; ++k)
    maximum(to_float(sums[k]) * (steps * scales[k]) + biases[k], lowest).store(values + (first + k) * Floats::count);
}

/// `samples` holds the first layer's outputs for one vector of samples, sample after sample. `values` gets the first
/// `wanted` outputs of the last layer, a vector each. It needs room for the widest layer, and `pairs` half as much.
HWY_INLINE void apply_later_layers(const IntegerNetwork& network, const float* samples, std::size_t wanted,
                                   float* values, std::int32_t* pairs) {
  std::array<const float*, Floats::count> lanes;
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] = samples + lane * network.first.outputs;
  for (std::size_t first = 0; first < network.first.outputs; first += 4) {
    Floats four[4];
    gather_four(lanes, first, four);
    DRIFTLINE_UNROLL
    for (std::size_t k = 0; k < 4; ++k) four[k].store(values + (first + k) * Floats::count);
  }
  for (const IntegerLayer& layer : network.later) {
    const Floats steps = round_samples(values, layer.inputs, pairs);
    const std::size_t outputs = &layer == &network.later.back() ? wanted : layer.outputs;
    std::size_t first = 0;
    for (; first + 4 < outputs; first += 8) apply_block<8>(layer, first, pairs, steps, values);
    if (first < outputs) apply_block<4>(layer, first, pairs, steps, values);
  }
}

}  // namespace driftline::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
