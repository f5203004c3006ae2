// From a queue's windows to the outputs of a FusedNetwork, with the same bits as its plain form gives.
#if defined(DRIFTLINE_TPC_NEURAL_CPU_FUSED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_NEURAL_CPU_FUSED_INL
#undef DRIFTLINE_TPC_NEURAL_CPU_FUSED_INL
#else
#define DRIFTLINE_TPC_NEURAL_CPU_FUSED_INL
#endif

#include "tpc/neural/cpu/sparse-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

/// Which of the vector of peaks from `first` need the task's outputs.
HWY_INLINE Ints::Mask are_wanted(const InferenceTask& task, int first) {
  const auto counts = Ints::counting_from(first) < task.count;
  if (task.members == 0) return counts;
  const Ints decision = Ints::load(task.queue[PeakQueue::decision] + first);
  return counts && minimum(decision, task.setup.neural.pair_regressor ? 2 : 1) == task.members;
}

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
      const auto counts = are_wanted(task, from);
      wanted_ |= bits_of(counts) << half * Ints::count;
      per_charge_[half] = 1.0F / to_float(where(counts, field(PeakQueue::charge), 1));
      index_values_[half] =
          index_data<Floats>(task.sector, to_float(field(PeakQueue::row)), to_float(field(PeakQueue::pad)),
                             to_float(where(counts, field(PeakQueue::pads), 1)));
      is_heavy_[half] = counts && field(PeakQueue::is_heavy) != 0;
      for (std::uint64_t lanes = bits_of(counts && field(PeakQueue::sees_boundary) != 0); lanes != 0;
           lanes &= lanes - 1) {
        const int peak = from + std::countr_zero(lanes);
        sum_boundary_weights(task, peak, peak - first);
      }
    }
  }

  HWY_INLINE void apply(LayerValues& to, NeuralScratch& scratch) const {
    const std::uint64_t summed = sum_one_by_one(scratch, to.values);
    for (std::size_t first = 0; first < layer_.outputs; first += outputs_at_once) {
      Sums<outputs_at_once> sums{};
      if (summed != all_peaks) sums = sum_pairs<outputs_at_once>(layer_, first, inputs_);
      if (summed != 0) {
        DRIFTLINE_UNROLL
        for (std::size_t k = 0; k < 2 * outputs_at_once; ++k) {
          Floats& sum = sums.of[k / 2][k % 2];
          const Floats own = Floats::load(to.values + first * samples_at_once + k * Floats::count);
          sum = summed == all_peaks ? own : where(is_heavy_[k % 2], own, sum);
        }
      }
      sees_boundary_ ? finish<true>(first, sums, to) : finish<false>(first, sums, to);
    }
  }

 private:
  /// Each row's weights, less those of the rectangle that exists in it.
  HWY_INLINE void sum_boundary_weights(const InferenceTask& task, int peak, int lane) {
    const std::size_t outputs = layer_.outputs;
    if (!std::exchange(sees_boundary_, true)) {
      for (std::size_t i = 0; i < outputs * samples_at_once; i += Ints::count) Ints(0).store(boundary_weights_ + i);
    }
    std::int32_t* const own = boundary_weights_ + outputs * samples_at_once;
    const WindowShape& shape = task.setup.neural.shape;
    for (std::size_t i = 0; i < outputs; i += Ints::count) Ints(0).store(own + i);
    for (int row = 0; row < shape.rows; ++row) {
      const WindowPart part = task.inside(peak, row);
      const int cells = (part.end_pad - part.first_pad) * (part.end_time - part.first_time);
      if (cells == shape.pads * shape.times) continue;
      const std::int32_t* whole = fused_.weights_before(row, shape.pads, shape.times);
      for (std::size_t i = 0; i < outputs; i += Ints::count)
        (Ints::load(own + i) + Ints::load(whole + i)).store(own + i);
      if (cells == 0) continue;
      const std::int32_t* const corners[4] = {fused_.weights_before(row, part.end_pad, part.end_time),
                                              fused_.weights_before(row, part.first_pad, part.end_time),
                                              fused_.weights_before(row, part.end_pad, part.first_time),
                                              fused_.weights_before(row, part.first_pad, part.first_time)};
      for (std::size_t i = 0; i < outputs; i += Ints::count) {
        const Ints inside = (Ints::load(corners[0] + i) - Ints::load(corners[1] + i)) -
                            (Ints::load(corners[2] + i) - Ints::load(corners[3] + i));
        (Ints::load(own + i) - inside).store(own + i);
      }
    }
    for (std::size_t first = 0; first < outputs; first += nn::IntegerLayer::granule) {
      std::int32_t* to = boundary_weights_ + first * samples_at_once + lane;
      DRIFTLINE_UNROLL
      for (std::size_t k = 0; k < nn::IntegerLayer::granule; ++k) to[k * samples_at_once] = own[first + k];
    }
  }

  static constexpr std::uint64_t all_peaks = (std::uint64_t{1} << samples_at_once) - 1;

  /// The heavy peaks, or all if their windows are large and empty enough. Returns their bits, and leaves their sums
  /// where their values will be.
  HWY_INLINE std::uint64_t sum_one_by_one(NeuralScratch& scratch, float* values) const {
    constexpr std::size_t large_window = 128;
    const std::uint64_t heavy = bits_of(is_heavy_[0]) | bits_of(is_heavy_[1]) << Ints::count;
    if (heavy == 0 && layer_.inputs < large_window) return 0;
    const SparseSums sparse(layer_, inputs_, scratch);
    const std::uint64_t chosen = layer_.inputs >= large_window && sparse.pays() ? all_peaks : heavy;
    float* const by_peak = scratch.sums_by_peak.data();
    const std::size_t outputs = layer_.outputs;
    for (std::uint64_t lanes = chosen & wanted_; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      sparse.sum(lane, (heavy >> lane & 1) != 0, by_peak + lane * outputs);
      for (std::size_t output = 0; chosen != all_peaks && output < outputs; ++output)
        values[output * samples_at_once + lane] = by_peak[lane * outputs + output];
    }
    for (std::size_t half = 0; chosen == all_peaks && half < 2; ++half) {
      std::array<const float*, Floats::count> peaks;
      for (std::size_t lane = 0; lane < peaks.size(); ++lane)
        peaks[lane] = by_peak + (half * Floats::count + lane) * outputs;
      for (std::size_t first = 0; first < outputs; first += 4) {
        Floats four[4];
        gather_four(peaks, first, four);
        DRIFTLINE_UNROLL
        for (std::size_t k = 0; k < 4; ++k)
          four[k].store(values + (first + k) * samples_at_once + half * Floats::count);
      }
    }
    return chosen;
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
  Ints::Mask is_heavy_[2];
  std::uint64_t wanted_ = 0;
  bool sees_boundary_ = false;
};

/// As run_in_floats().
HWY_NOINLINE HWY_FLATTEN inline void run_fused(const FusedNetwork& fused, int wanted, const InferenceTask& task,
                                               NeuralScratch& scratch, float* outputs) {
  const nn::IntegerNetwork& network = fused.network();
  const auto make_room = [](auto& list, std::size_t count) { list.resize(std::max(list.size(), count)); };
  make_room(scratch.boundary_weights, network.first.outputs * (samples_at_once + 1));
  make_room(scratch.lit_lanes, network.first.inputs / 2 + slack);
  make_room(scratch.lit_pairs, network.first.inputs / 2 + slack);
  make_room(scratch.sums_by_peak, network.first.outputs * samples_at_once);
  make_room(scratch.values, network.widest * samples_at_once);
  make_room(scratch.pairs, network.widest / 2 * samples_at_once);
  for (int first = 0; first < task.count; first += samples_at_once) {
    LayerValues values{scratch.values.data()};
    FirstLayer(fused, task, first, scratch).apply(values, scratch);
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
