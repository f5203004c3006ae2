// An IntegerNetwork on vectors, with a sample to a lane.
#if defined(DRIFTLINE_NN_INTEGER_LAYERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_NN_INTEGER_LAYERS_INL
#undef DRIFTLINE_NN_INTEGER_LAYERS_INL
#else
#define DRIFTLINE_NN_INTEGER_LAYERS_INL
#endif

#include <algorithm>
#include <cstring>
#include "core/lanes-inl.hpp"
#include "nn/integer_network.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::nn::HWY_NAMESPACE {
using namespace driftline::HWY_NAMESPACE;

/// Two vectors of samples share each load of a weight.
inline constexpr int samples_at_once = 2 * Ints::count;
/// As many as leave their sums in registers.
inline constexpr std::size_t outputs_at_once = HWY_TARGET <= HWY_AVX3 ? 8 : 4;

/// Adds to each lane the products of its two halves in `a` and in `b`. Given intrinsics, GCC copies each sum to another
/// register and back, and with only 16 registers it keeps one sum on the stack, so that each step waits for a store.
HWY_INLINE void add_products(Ints& sum, const Ints& a, const Ints& b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  asm("vpdpwssd %2, %1, %0" : "+v"(sum.raw.raw) : "v"(a.raw.raw), "v"(b.raw.raw));
#elif HWY_TARGET == HWY_AVX2
  decltype(sum.raw.raw) products;
  asm("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+v"(sum.raw.raw), "=v"(products) : "v"(a.raw.raw), "v"(b.raw.raw));
#else
  sum = sum + hn::WidenMulPairwiseAdd(Ints::Tag{}, same_bits<Shorts>(a).raw, same_bits<Shorts>(b).raw);
#endif
}

/// The inputs of samples_at_once samples: two to a lane, in columns that lie `stride` apart.
struct PairColumns {
  const std::int32_t* first;
  std::ptrdiff_t stride;
};

template <std::size_t Outputs>
struct Sums {
  Floats of[Outputs][2];
};

/// Of the outputs from `first`.
template <std::size_t Outputs>
HWY_INLINE Sums<Outputs> sum_pairs(const IntegerLayer& layer, std::size_t first, PairColumns inputs) {
  Ints sums[2 * Outputs];
  DRIFTLINE_UNROLL
  for (Ints& sum : sums) sum = 0;
  const std::size_t weight_stride = 2 * layer.outputs;
  const std::int16_t* weights = layer.weights.data() + 2 * first;
  const std::int32_t* column = inputs.first;
  for (std::size_t left = layer.inputs / 2; left > 0; --left, weights += weight_stride, column += inputs.stride) {
    const Ints values[2] = {Ints::load(column), Ints::load(column + Ints::count)};
    DRIFTLINE_UNROLL
    for (std::size_t k = 0; k < Outputs; ++k) {
      std::int32_t two_weights = 0;
      std::memcpy(&two_weights, weights + 2 * k, sizeof two_weights);
      add_products(sums[2 * k], values[0], two_weights);
      add_products(sums[2 * k + 1], values[1], two_weights);
    }
  }
  Sums<Outputs> result;
  DRIFTLINE_UNROLL
  for (std::size_t k = 0; k < 2 * Outputs; ++k) result.of[k / 2][k % 2] = to_float(sums[k]);
  return result;
}

/// A layer's outputs for samples_at_once samples, output after output, and the largest magnitude of each sample's.
struct LayerValues {
  float* values;
  Floats range[2] = {least_activation_range, least_activation_range};

  /// Those from `first`, before their activation.
  template <std::size_t Outputs>
  HWY_INLINE void set(std::size_t first, const Sums<Outputs>& sums, Activation activation) {
    float* to = values + first * samples_at_once;
    // A plain ReLU needs less.
    if (activation.leak == 0 && !activation.squashes) {
      DRIFTLINE_UNROLL
      for (std::size_t k = 0; k < 2 * Outputs; ++k) {
        range[k % 2] = maximum(range[k % 2], sums.of[k / 2][k % 2]);
        maximum(sums.of[k / 2][k % 2], 0).store(to + k * Floats::count);
      }
      return;
    }
    DRIFTLINE_UNROLL
    for (std::size_t k = 0; k < 2 * Outputs; ++k) sums.of[k / 2][k % 2].store(to + k * Floats::count);
    for (float* own = to; own < to + Outputs * samples_at_once; own += samples_at_once) {
      DRIFTLINE_UNROLL
      for (const int half : {0, 1}) {
        const Floats active = activation(Floats::load(own + half * Floats::count));
        range[half] = maximum(range[half], magnitude(active));
        active.store(own + half * Floats::count);
      }
    }
  }
};

/// Counts each sample's values in steps of its own, two to a lane.
HWY_INLINE void round_samples(const LayerValues& from, std::size_t count, std::int32_t* pairs) {
  DRIFTLINE_UNROLL
  for (const int half : {0, 1}) {
    const Floats per_step = Floats(largest_activation) / from.range[half];
    const auto rounded = [&](std::size_t index) HWY_ATTR {
      return nearest_int(Floats::load(from.values + index * samples_at_once + half * Floats::count) * per_step);
    };
    for (std::size_t i = 0; i < count; i += 2)
      same_bits<Ints>(
          Shorts(hn::OddEven(same_bits<Shorts>(rounded(i + 1) << 16).raw, same_bits<Shorts>(rounded(i)).raw)))
          .store(pairs + i / 2 * samples_at_once + half * Ints::count);
  }
}

template <std::size_t Outputs>
HWY_INLINE void apply_block(const IntegerLayer& layer, std::size_t first, const std::int32_t* pairs,
                            const Floats (&steps)[2], LayerValues& to) {
  Sums<Outputs> sums = sum_pairs<Outputs>(layer, first, {pairs, samples_at_once});
  const float* scales = &layer.scales[first];
  const float* biases = &layer.biases[first];
  DRIFTLINE_UNROLL
  for (std::size_t k = 0; k < Outputs; ++k) {
    DRIFTLINE_UNROLL
    for (const int half : {0, 1}) sums.of[k][half] = sums.of[k][half] * (steps[half] * scales[k]) + biases[k];
  }
  to.set(first, sums, layer.activation);
}

/// `values` holds the first layer's outputs, and gets the first `wanted` of the last layer's. It needs room for the
/// widest layer, and `pairs` half as much.
HWY_INLINE void apply_later_layers(const IntegerNetwork& network, LayerValues values, std::size_t wanted,
                                   std::int32_t* pairs) {
  for (const IntegerLayer& layer : network.later) {
    round_samples(values, layer.inputs, pairs);
    const Floats steps[2] = {values.range[0] * (1.0F / largest_activation),
                             values.range[1] * (1.0F / largest_activation)};
    values = {values.values};
    const std::size_t outputs = &layer == &network.later.back() ? wanted : layer.outputs;
    std::size_t first = 0;
    for (; first + outputs_at_once <= outputs; first += outputs_at_once)
      apply_block<outputs_at_once>(layer, first, pairs, steps, values);
    for (; first + 2 < outputs; first += 4) apply_block<4>(layer, first, pairs, steps, values);
    if (first < outputs) apply_block<2>(layer, first, pairs, steps, values);
  }
}

}  // namespace driftline::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
