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
HWY_NOINLINE inline void sum_in_parts(const nn::IntegerLayer& layer, const SparseInputs& inputs, FusedScratch& scratch,
                                      float* out) {
  static_assert(4 * max_charge <= nn::safe_input_total);
  std::int64_t* wide_sums = scratch.wide_sums.data();
  std::fill_n(wide_sums, layer.outputs, 0);
  const auto add = [&](std::size_t first, const Ints& sums) HWY_ATTR {
    std::array<std::int32_t, Ints::count> lanes;
    sums.store(lanes.data());
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) wide_sums[first + lane] += lanes[lane];
  };
  for (std::size_t entry = 0; entry < inputs.size; entry += 2) {
    const std::array<std::int32_t, nn::sparse_step> values{inputs.values[entry], inputs.values[entry + 1]};
    const std::array<std::int32_t, nn::sparse_step> pairs{inputs.pairs[entry], inputs.pairs[entry + 1]};
    sum_sparse(layer, {values.data(), pairs.data(), nn::sparse_step}, add);
  }
  for (std::size_t output = 0; output < layer.outputs; ++output) out[output] = static_cast<float>(wide_sums[output]);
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

/// What takes a division, for one vector of samples.
struct Ratios {
  std::array<float, Floats::count> per_charge;
  std::array<std::array<float, Floats::count>, 3> index_values;
};

HWY_INLINE Ratios ratios_of(const InferenceTask& task, std::span<const std::uint32_t> chosen) {
  std::array<std::array<std::int32_t, Ints::count>, 4> columns{};
  for (std::size_t lane = 0; lane < chosen.size(); ++lane) {
    const Peak& peak = task.group.peaks[chosen[lane]];
    columns[0][lane] = peak.charge;
    columns[1][lane] = peak.row;
    columns[2][lane] = peak.pad;
    columns[3][lane] = task.setup.geometry.pads(peak.row);
  }
  const auto column = [&](std::size_t index) HWY_ATTR { return to_float(Ints::load(columns[index].data())); };
  Ratios ratios;
  (1.0F / column(0)).store(ratios.per_charge.data());
  const std::array values = index_data<Floats>(task.sector, column(1), column(2), column(3));
  for (std::size_t k = 0; k < 3; ++k) values[k].store(ratios.index_values[k].data());
  return ratios;
}

/// Writes the outputs of one vector of samples, sample after sample.
HWY_INLINE void apply_first_layer(const FusedNetwork& fused, const InferenceTask& task,
                                  std::span<const std::uint32_t> chosen, FusedScratch& scratch) {
  const nn::IntegerNetwork& network = fused.network();
  const nn::IntegerLayer& layer = network.first;
  const Ratios ratios = ratios_of(task, chosen);
  const Floats lowest = layer.rectified ? 0 : hwy::LowestValue<float>();
  const float* scales = layer.scales.data();
  const float* biases = layer.biases.data();
  std::array<const float*, 3> index_weights{};
  for (std::size_t k = 0; k < network.float_weights.size(); ++k) index_weights[k] = network.float_weights[k].data();
  std::int32_t* boundary_weights = scratch.boundary_weights.data();
  float* out = scratch.samples.data();
  for (std::size_t lane = 0; lane < chosen.size(); ++lane, out += layer.outputs) {
    const Peak peak = task.group.peaks[chosen[lane]];
    const SparseWindow window = task.group.windows[chosen[lane]];
    const SparseInputs inputs{task.group.charges.data() + window.first, task.group.pairs.data() + window.first,
                              window.size};
    if (peak.sees_boundary) sum_boundary_weights(fused, task, peak.cell(task.sector), boundary_weights);
    const auto finish = [&](std::size_t i, const Floats& sums) HWY_ATTR {
      Floats value = sums * ratios.per_charge[lane];
      if (peak.sees_boundary) value = value + to_float(Ints::load(boundary_weights + i)) * fused.boundary_value();
      value = value * Floats::load(scales + i) + Floats::load(biases + i);
      if (index_weights[0] != nullptr) {
        DRIFTLINE_UNROLL
        for (std::size_t k = 0; k < 3; ++k)
          value = value + Floats::load(index_weights[k] + i) * ratios.index_values[k][lane];
      }
      maximum(value, lowest).store(out + i);
    };
    if (HWY_LIKELY(window.total_charge <= nn::safe_input_total)) {
      sum_sparse(layer, inputs, [&](std::size_t i, const Ints& sums) HWY_ATTR { finish(i, to_float(sums)); });
    } else {
      sum_in_parts(layer, inputs, scratch, out);
      for (std::size_t i = 0; i < layer.outputs; i += Floats::count) finish(i, Floats::load(out + i));
    }
  }
  std::fill(out, scratch.samples.data() + Floats::count * layer.outputs, 0);
}

HWY_FLATTEN inline void evaluate(const FusedNetwork& fused, int outputs, const InferenceTask& task,
                                 FusedScratch& scratch, OutputColumns out) {
  const nn::IntegerNetwork& network = fused.network();
  scratch.boundary_weights.resize(network.first.outputs);
  scratch.wide_sums.resize(network.first.outputs);
  scratch.samples.resize(Floats::count * network.first.outputs);
  scratch.values.resize(Floats::count * network.widest);
  scratch.pairs.resize(Floats::count * network.widest / 2);
  const float* values = scratch.values.data();
  for (std::size_t first = 0; first < task.chosen.size(); first += Floats::count) {
    const std::size_t count = std::min(Floats::count, task.chosen.size() - first);
    apply_first_layer(fused, task, task.chosen.subspan(first, count), scratch);
    apply_later_layers(network, scratch.samples.data(), outputs, scratch.values.data(), scratch.pairs.data());
    for (int output = 0; output < outputs; ++output)
      Floats::load(values + output * Floats::count).store(out.column(output) + first);
  }
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
