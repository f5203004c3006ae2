// An IntegerNetwork on vectors, with one output to a lane.
#if defined(DRIFTLINE_NN_INTEGER_LAYERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_NN_INTEGER_LAYERS_INL
#undef DRIFTLINE_NN_INTEGER_LAYERS_INL
#else
#define DRIFTLINE_NN_INTEGER_LAYERS_INL
#endif

#include <algorithm>
#include <array>
#include <cstring>

#include "core/lanes-inl.hpp"
#include "core/scalar_lane.hpp"
#include "nn/integer_network.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::nn::HWY_NAMESPACE {
using namespace driftline::HWY_NAMESPACE;

/// The later layers take this many samples at a time, which share each load of weights.
inline constexpr std::size_t sample_block = 4;

/// Each lane's two weights times the two inputs that every lane of `pair` holds.
HWY_INLINE Ints products(const Ints& pair, const Shorts& weights) {
  return hn::WidenMulPairwiseAdd(Ints::Tag{}, same_bits<Shorts>(pair).raw, weights.raw);
}

/// The pairs of inputs that are not both zero.
struct SparseInputs {
  const std::int32_t* values;
  const std::int32_t* pairs;
  std::size_t size;
};

template <std::size_t Vectors>
HWY_INLINE void sum_sparse_block(const IntegerLayer& layer, const SparseInputs& inputs, std::size_t first,
                                 std::int32_t* out) {
  const std::int16_t* weights = layer.weights.data() + 2 * first;
  const std::size_t stride = 2 * layer.outputs;
  Ints sums[Vectors];
  DRIFTLINE_UNROLL
  for (std::size_t k = 0; k < Vectors; ++k) sums[k] = 0;
#pragma GCC unroll 2
  for (std::size_t entry = 0; entry < inputs.size; ++entry) {
    const Ints pair = inputs.values[entry];
    const std::int16_t* from = weights + stride * static_cast<std::uint32_t>(inputs.pairs[entry]);
    DRIFTLINE_UNROLL
    for (std::size_t k = 0; k < Vectors; ++k)
      sums[k] = sums[k] + products(pair, Shorts::load(from + k * Shorts::count));
  }
  DRIFTLINE_UNROLL
  for (std::size_t k = 0; k < Vectors; ++k) sums[k].store(out + first + k * Ints::count);
}

/// The inputs must not add up to more than safe_input_total.
HWY_INLINE void sum_sparse(const IntegerLayer& layer, const SparseInputs& inputs, std::int32_t* out) {
  constexpr std::size_t granule = IntegerLayer::granule / Ints::count;
  constexpr std::size_t most = std::min<std::size_t>(4 * granule, 8);
  std::size_t first = 0;
  for (; first + most * Ints::count <= layer.outputs; first += most * Ints::count)
    sum_sparse_block<most>(layer, inputs, first, out);
  switch ((layer.outputs - first) / IntegerLayer::granule) {
    case 1: sum_sparse_block<granule>(layer, inputs, first, out); break;
    case 2: sum_sparse_block<2 * granule>(layer, inputs, first, out); break;
    case 3: sum_sparse_block<3 * granule>(layer, inputs, first, out); break;
    default: break;
  }
}

/// Gives each sample a step size, and counts its values in those steps. In three passes, so that no sample waits for a
/// reduction or a division.
template <std::size_t Most>
HWY_INLINE void round_samples(const float* values, std::size_t samples, std::size_t count, std::int16_t* out,
                              std::array<float, Most>& steps) {
  std::array<float, Most> per_step;
  steps.fill(1);
  for (std::size_t sample = 0; sample < samples; ++sample) {
    Floats ranges = least_activation_range;
    for (std::size_t i = 0; i < count; i += Floats::count)
      ranges = maximum(ranges, magnitude(Floats::load(values + sample * count + i)));
    steps[sample] = hn::ReduceMax(Floats::Tag{}, ranges.raw);
  }
  for (std::size_t sample = 0; sample < Most; sample += Floats::count) {
    const Floats range = Floats::load(&steps[sample]);
    (Floats(largest_activation) / range).store(&per_step[sample]);
    (range * (1.0F / largest_activation)).store(&steps[sample]);
  }
  const hn::Rebind<std::int16_t, Ints::Tag> half;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    for (std::size_t i = sample * count; i < (sample + 1) * count; i += Floats::count) {
      const Floats scaled = Floats::load(values + i) * per_step[sample];
      hn::StoreU(hn::DemoteTo(half, hn::NearestInt(scaled.raw)), half, out + i);
    }
  }
}

/// Some outputs of one block of samples.
template <std::size_t Vectors>
HWY_INLINE void apply_block(const IntegerLayer& layer, std::size_t first, const std::int16_t* inputs,
                            const float* steps, float* out) {
  const std::size_t input_count = layer.inputs;
  const std::size_t outputs = layer.outputs;
  const std::int16_t* weights = layer.weights.data() + 2 * first;
  Ints sums[sample_block][Vectors];
  DRIFTLINE_UNROLL
  for (std::size_t i = 0; i < sample_block * Vectors; ++i) sums[i / Vectors][i % Vectors] = 0;
  for (std::size_t input = 0; input < input_count; input += 2, weights += 2 * outputs) {
    DRIFTLINE_UNROLL
    for (std::size_t sample = 0; sample < sample_block; ++sample) {
      std::int32_t pair = 0;
      std::memcpy(&pair, inputs + sample * input_count + input, sizeof pair);
      DRIFTLINE_UNROLL
      for (std::size_t k = 0; k < Vectors; ++k) {
        sums[sample][k] = sums[sample][k] + products(pair, Shorts::load(weights + k * Shorts::count));
      }
    }
  }
  const Floats lowest = layer.rectified ? 0 : hwy::LowestValue<float>();
  DRIFTLINE_UNROLL
  for (std::size_t k = 0; k < Vectors; ++k) {
    const std::size_t output = first + k * Floats::count;
    const Floats scale = Floats::load(&layer.scales[output]);
    const Floats bias = Floats::load(&layer.biases[output]);
    DRIFTLINE_UNROLL
    for (std::size_t sample = 0; sample < sample_block; ++sample) {
      maximum(to_float(sums[sample][k]) * (scale * steps[sample]) + bias, lowest)
          .store(out + sample * outputs + output);
    }
  }
}

/// Replaces the first layer's outputs, sample after sample, by the last layer's. `samples` is at most `Most` and a
/// multiple of sample_block. Both buffers have room for that many samples of the widest layer.
template <std::size_t Most>
HWY_INLINE void apply_later_layers(const IntegerNetwork& network, std::size_t samples, float* values,
                                   std::int16_t* rounded) {
  std::array<float, Most> steps;
  for (const IntegerLayer& layer : network.later) {
    round_samples(values, samples, layer.inputs, rounded, steps);
    for (std::size_t sample = 0; sample < samples; sample += sample_block) {
      const std::int16_t* inputs = rounded + sample * layer.inputs;
      float* out = values + sample * layer.outputs;
      std::size_t first = 0;
      for (; first + 2 * Ints::count <= layer.outputs; first += 2 * Ints::count)
        apply_block<2>(layer, first, inputs, &steps[sample], out);
      if (first < layer.outputs) apply_block<1>(layer, first, inputs, &steps[sample], out);
    }
  }
}

}  // namespace driftline::nn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
