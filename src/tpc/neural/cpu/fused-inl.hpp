// From sparse windows to the outputs of a FusedNetwork, with the same bits as its plain form gives.
#if defined(DRIFTLINE_TPC_NEURAL_FUSED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_NEURAL_FUSED_INL
#undef DRIFTLINE_TPC_NEURAL_FUSED_INL
#else
#define DRIFTLINE_TPC_NEURAL_FUSED_INL
#endif

#include "nn/integer_layers-inl.hpp"
#include "tpc/neural/cpu/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {
using namespace driftline::HWY_NAMESPACE;
using namespace nn::HWY_NAMESPACE;

/// A window with so much charge that a sum could overflow is taken in parts, which are added in 64 bits.
HWY_NOINLINE inline void sum_in_parts(const nn::IntegerLayer& layer, SparseInputs rest, FusedScratch& scratch,
                                      float* out) {
  const std::size_t outputs = layer.outputs;
  std::int32_t* sums = scratch.sums.data();
  std::int64_t* wide_sums = scratch.wide_sums.data();
  std::fill_n(wide_sums, outputs, 0);
  while (rest.size > 0) {
    std::size_t size = 0;
    for (int total = 0; size < rest.size; ++size) {
      total += (rest.values[size] & 0xFFFF) + (rest.values[size] >> 16);
      if (total > nn::safe_input_total) break;
    }
    sum_sparse(layer, {rest.values, rest.pairs, size}, sums);
    for (std::size_t output = 0; output < outputs; ++output) wide_sums[output] += sums[output];
    rest = {rest.values + size, rest.pairs + size, rest.size - size};
  }
  for (std::size_t output = 0; output < outputs; ++output) out[output] = static_cast<float>(wide_sums[output]);
}

/// All the weights, less those of the rectangle that exists in each row.
HWY_INLINE void sum_boundary_weights(const FusedNetwork& fused, const InferenceTask& task, const Cell& peak,
                                     std::int32_t* out) {
  const WindowShape& shape = task.setup.neural.shape;
  const std::size_t outputs = fused.network().first.outputs;
  const std::int32_t* so_far = fused.all_weights();
  for (int row = 0; row < shape.rows; ++row, so_far = out) {
    const WindowPart part = shape.inside(task.setup.geometry, peak, row, task.last_time_bin);
    const std::int32_t* const corners[4] = {fused.weights_before(row, part.end_pad, part.end_time),
                                            fused.weights_before(row, part.first_pad, part.end_time),
                                            fused.weights_before(row, part.end_pad, part.first_time),
                                            fused.weights_before(row, part.first_pad, part.first_time)};
    for (std::size_t i = 0; i < outputs; i += Ints::count) {
      const Ints inside = (Ints::load(corners[0] + i) - Ints::load(corners[1] + i)) -
                          (Ints::load(corners[2] + i) - Ints::load(corners[3] + i));
      (Ints::load(so_far + i) - inside).store(out + i);
    }
  }
}

/// What takes a division. The end of each sparse sum is mispredicted, so these are best done for a whole batch first.
struct Ratios {
  float per_charge;
  std::array<float, 3> index_values;
};

HWY_INLINE void apply_first_layer(const FusedNetwork& fused, const InferenceTask& task, std::size_t index,
                                  const Ratios& ratios, FusedScratch& scratch, float* out) {
  const nn::IntegerNetwork& network = fused.network();
  const nn::IntegerLayer& layer = network.first;
  const std::size_t outputs = layer.outputs;
  const Peak peak = task.group.peaks[index];
  const SparseWindow window = task.group.windows[index];
  const SparseInputs inputs{task.group.charges.data() + window.first, task.group.pairs.data() + window.first,
                            window.size};
  const Floats per_charge = ratios.per_charge;
  const std::array index_values = ratios.index_values;
  std::int32_t* sums = scratch.sums.data();
  std::int32_t* boundary_weights = scratch.boundary_weights.data();
  if (peak.sees_boundary) sum_boundary_weights(fused, task, peak.cell(task.sector), boundary_weights);
  const bool is_light = window.total_charge <= nn::safe_input_total;
  if (is_light) {
    sum_sparse(layer, inputs, sums);
  } else {
    sum_in_parts(layer, inputs, scratch, out);
  }

  const Floats lowest = layer.rectified ? 0 : hwy::LowestValue<float>();
  const float* scales = layer.scales.data();
  const float* biases = layer.biases.data();
  const bool has_index_data = !network.float_weights.empty();
  for (std::size_t i = 0; i < outputs; i += Floats::count) {
    Floats value = (is_light ? to_float(Ints::load(sums + i)) : Floats::load(out + i)) * per_charge;
    if (peak.sees_boundary) value = value + to_float(Ints::load(boundary_weights + i)) * fused.boundary_value();
    value = value * Floats::load(scales + i) + Floats::load(biases + i);
    if (has_index_data) {
      DRIFTLINE_UNROLL
      for (std::size_t k = 0; k < 3; ++k) value = value + Floats::load(&network.float_weights[k][i]) * index_values[k];
    }
    maximum(value, lowest).store(out + i);
  }
}

HWY_FLATTEN inline void evaluate(const FusedNetwork& fused, int outputs, const InferenceTask& task,
                                 FusedScratch& scratch, float* out) {
  constexpr std::size_t batch = 4 * sample_block;
  const nn::IntegerNetwork& network = fused.network();
  const std::size_t width = network.first.outputs;
  const std::size_t last_width = network.later.empty() ? width : network.later.back().outputs;
  scratch.sums.resize(width);
  scratch.boundary_weights.resize(width);
  scratch.wide_sums.resize(width);
  scratch.values.resize(batch * network.widest);
  scratch.rounded.resize(batch * network.widest);
  float* values = scratch.values.data();
  for (std::size_t first = 0; first < task.chosen.size(); first += batch) {
    const std::size_t count = std::min(batch, task.chosen.size() - first);
    const std::size_t whole_blocks = hwy::RoundUpTo(count, sample_block);
    std::array<Ratios, batch> ratios;
    for (std::size_t k = 0; k < count; ++k) {
      const Peak& peak = task.group.peaks[task.chosen[first + k]];
      ratios[k] = {1 / static_cast<float>(peak.charge), index_data(task.setup.geometry, peak.cell(task.sector))};
    }
    for (std::size_t k = 0; k < count; ++k)
      apply_first_layer(fused, task, task.chosen[first + k], ratios[k], scratch, values + k * width);
    std::fill(values + count * width, values + whole_blocks * width, 0);
    apply_later_layers<batch>(network, whole_blocks, values, scratch.rounded.data());
    for (std::size_t k = 0; k < count; ++k, out += outputs) {
      for (int i = 0; i < outputs; i += Floats::count) Floats::load(values + k * last_width + i).store(out + i);
    }
  }
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
