// From a queue's windows to the outputs of a FusedNetwork, with the same bits as its plain form gives.
#if defined(DRIFTLINE_TPC_NEURAL_CPU_FUSED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_NEURAL_CPU_FUSED_INL
#undef DRIFTLINE_TPC_NEURAL_CPU_FUSED_INL
#else
#define DRIFTLINE_TPC_NEURAL_CPU_FUSED_INL
#endif

#include "core/transpose-inl.hpp"
#include "nn/integer_layers-inl.hpp"
#include "tpc/neural/cpu/peak_queue.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {
using namespace driftline::HWY_NAMESPACE;
using namespace nn::HWY_NAMESPACE;

/// The first layer, for samples_at_once peaks.
class FirstLayer {
 public:
  HWY_INLINE FirstLayer(const FusedNetwork& fused, const InferenceTask& task, int first, NeuralScratch& scratch)
      : fused_(fused),
        layer_(fused.network().first),
        inputs_{task.queue[PeakQueue::fields] + first, task.queue.stride()},
        boundary_weights_(scratch.boundary_weights.data()) {
    for (const int half : {0, 1}) {
      const int from = first + half * static_cast<int>(Ints::count);
      const auto field = [&](PeakQueue::Field which) HWY_ATTR { return Ints::load(task.queue[which] + from); };
      const auto counts = Ints::counting_from(from) < task.count;
      per_charge_[half] = 1.0F / to_float(where(counts, field(PeakQueue::charge), 1));
      index_values_[half] =
          index_data<Floats>(task.sector, to_float(field(PeakQueue::row)), to_float(field(PeakQueue::pad)),
                             to_float(where(counts, field(PeakQueue::pads), 1)));
      is_heavy_[half] = counts && field(PeakQueue::is_heavy) != 0;
      for (std::uint64_t lanes = bits_of(is_heavy_[half]); lanes != 0; lanes &= lanes - 1)
        sum_in_parts(from - first + std::countr_zero(lanes), scratch.values.data());
      for (std::uint64_t lanes = bits_of(counts && field(PeakQueue::sees_boundary) != 0); lanes != 0;
           lanes &= lanes - 1) {
        const int peak = from + std::countr_zero(lanes);
        sum_boundary_weights(task, peak, peak - first);
      }
    }
  }

  HWY_INLINE void apply(LayerValues& to) const {
    const bool has_heavy = any(is_heavy_[0] || is_heavy_[1]);
    for (std::size_t first = 0; first < layer_.outputs; first += outputs_at_once) {
      auto sums = sum_pairs<outputs_at_once>(layer_, first, inputs_);
      if (HWY_UNLIKELY(has_heavy)) {
        DRIFTLINE_UNROLL
        for (std::size_t k = 0; k < 2 * outputs_at_once; ++k) {
          Floats& sum = sums.of[k / 2][k % 2];
          sum = where(is_heavy_[k % 2], Floats::load(to.values + first * samples_at_once + k * Floats::count), sum);
        }
      }
      sees_boundary_ ? finish<true>(first, sums, to) : finish<false>(first, sums, to);
    }
  }

 private:
  /// All the weights, less those of the rectangle that exists in each row.
  HWY_INLINE void sum_boundary_weights(const InferenceTask& task, int peak, int lane) {
    const std::size_t outputs = layer_.outputs;
    if (!std::exchange(sees_boundary_, true)) {
      for (std::size_t i = 0; i < outputs * samples_at_once; i += Ints::count) Ints(0).store(boundary_weights_ + i);
    }
    std::int32_t* const own = boundary_weights_ + outputs * samples_at_once;
    const std::int32_t* so_far = fused_.all_weights();
    for (int row = 0; row < task.setup.neural.shape.rows; ++row, so_far = own) {
      const WindowPart part = task.inside(peak, row);
      const std::int32_t* const corners[4] = {fused_.weights_before(row, part.end_pad, part.end_time),
                                              fused_.weights_before(row, part.first_pad, part.end_time),
                                              fused_.weights_before(row, part.end_pad, part.first_time),
                                              fused_.weights_before(row, part.first_pad, part.first_time)};
      for (std::size_t i = 0; i < outputs; i += Ints::count) {
        const Ints inside = (Ints::load(corners[0] + i) - Ints::load(corners[1] + i)) -
                            (Ints::load(corners[2] + i) - Ints::load(corners[3] + i));
        (Ints::load(so_far + i) - inside).store(own + i);
      }
    }
    for (std::size_t first = 0; first < outputs; first += nn::IntegerLayer::granule) {
      std::int32_t* to = boundary_weights_ + first * samples_at_once + lane;
      DRIFTLINE_UNROLL
      for (std::size_t k = 0; k < nn::IntegerLayer::granule; ++k) to[k * samples_at_once] = own[first + k];
    }
  }

  /// With an output to a lane. One pair never overflows a sum, so those are added up in two halves, and rounded once.
  HWY_NOINLINE HWY_FLATTEN void sum_in_parts(int lane, float* values) const {
    static_assert(2 * max_charge <= nn::safe_input_total);
    for (std::size_t first = 0; first < layer_.outputs; first += Ints::count) {
      Ints upper = 0;
      Ints lower = 0;
      for (std::size_t pair = 0; pair < layer_.inputs / 2; ++pair) {
        Ints part = 0;
        add_products(part, inputs_.first[static_cast<std::ptrdiff_t>(pair) * inputs_.stride + lane],
                     same_bits<Ints>(Shorts::load(&layer_.weights[layer_.place(2 * pair, first)])));
        upper = upper + (part >> 16);
        lower = lower + (part & 0xFFFF);
      }
      std::int32_t halves[2][Ints::count];
      upper.store(halves[0]);
      lower.store(halves[1]);
      for (std::size_t k = 0; k < Ints::count; ++k)
        values[(first + k) * samples_at_once + lane] = static_cast<float>(65536.0 * halves[0][k] + halves[1][k]);
    }
  }

  /// As first_layer_value(), and then the index data.
  template <bool SeesBoundary>
  HWY_INLINE void finish(std::size_t first, Sums<outputs_at_once>& sums, LayerValues& to) const {
    const auto each = [&](const auto& change) HWY_ATTR {
      DRIFTLINE_UNROLL
      for (std::size_t k = 0; k < 2 * outputs_at_once; ++k)
        change(sums.of[k / 2][k % 2], k / 2, static_cast<int>(k % 2));
    };
    const std::int32_t* boundary_weights = boundary_weights_ + first * samples_at_once;
    const float* scales = &layer_.scales[first];
    const float* biases = &layer_.biases[first];
    each([&](Floats& value, std::size_t k, int half) HWY_ATTR {
      value = value * per_charge_[half];
      if (SeesBoundary)
        value = value + to_float(Ints::load(boundary_weights + (2 * k + half) * Ints::count)) * fused_.boundary_value();
      value = value * scales[k] + biases[k];
    });
    const auto& index_weights = fused_.network().float_weights;
    if (!index_weights.empty()) {
      DRIFTLINE_UNROLL
      for (std::size_t i = 0; i < 3; ++i) {
        const float* weights = &index_weights[i][first];
        each([&](Floats& value, std::size_t k, int half)
                 HWY_ATTR { value = value + index_values_[half][i] * weights[k]; });
      }
    }
    to.set(first, sums, layer_.activation);
  }

  const FusedNetwork& fused_;
  const nn::IntegerLayer& layer_;
  PairColumns inputs_;
  std::int32_t* boundary_weights_;  ///< By output and then lane, and one lane's after them.
  Floats per_charge_[2];
  std::array<Floats, 3> index_values_[2];
  Ints::Mask is_heavy_[2];  ///< Their sums wait where their values will be.
  bool sees_boundary_ = false;
};

/// As run_in_floats().
HWY_NOINLINE HWY_FLATTEN inline void run_fused(const FusedNetwork& fused, int wanted, const InferenceTask& task,
                                               NeuralScratch& scratch, float* outputs) {
  const nn::IntegerNetwork& network = fused.network();
  const auto make_room = [](auto& list, std::size_t count) { list.resize(std::max(list.size(), count)); };
  make_room(scratch.boundary_weights, network.first.outputs * (samples_at_once + 1));
  make_room(scratch.values, network.widest * samples_at_once);
  make_room(scratch.pairs, network.widest / 2 * samples_at_once);
  for (int first = 0; first < task.count; first += samples_at_once) {
    LayerValues values{scratch.values.data()};
    FirstLayer(fused, task, first, scratch).apply(values);
    apply_later_layers(network, values, wanted, scratch.pairs.data());
    for (int output = 0; output < wanted; ++output) {
      for (int lane = 0; lane < samples_at_once; lane += Floats::count)
        Floats::load(values.values + std::ptrdiff_t{output} * samples_at_once + lane)
            .store(outputs + output * task.queue.stride() + first + lane);
    }
  }
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
