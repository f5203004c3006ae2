// From a queue's windows to the float inputs of a network that is not fused.
#if defined(DRIFTLINE_TPC_NEURAL_CPU_TENSOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_NEURAL_CPU_TENSOR_INL
#undef DRIFTLINE_TPC_NEURAL_CPU_TENSOR_INL
#else
#define DRIFTLINE_TPC_NEURAL_CPU_TENSOR_INL
#endif

#include "core/transpose-inl.hpp"
#include "tpc/neural/cpu/peak_queue.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {
using namespace driftline::HWY_NAMESPACE;

/// A WriteCharges. The queue has a peak to a lane, and the tensor an input.
HWY_NOINLINE HWY_FLATTEN inline void write_charges(const InferenceTask& task, int first, int count, float* tensor) {
  const WindowShape shape = task.setup.neural.shape;
  const std::ptrdiff_t inputs = shape.inputs();
  const std::int32_t* peak_charges = task.queue[PeakQueue::charge] + first;
  int row = 0;
  int pad = 0;
  int time = 0;
  for (int input = 0; input < shape.cells(); input += Ints::count) {
    std::array<const std::int32_t*, Ints::count> columns;
    std::array<std::int32_t, Ints::count> halves;
    for (std::size_t lane = 0; lane < columns.size(); ++lane) {
      const int place = row < shape.rows ? shape.place(row, pad, time) : 0;
      columns[lane] = task.queue[PeakQueue::fields + place / 2] + first;
      halves[lane] = place % 2;
      if (++time < shape.times) continue;
      time = 0;
      if (++pad < shape.pads) continue;
      pad = 0;
      ++row;
    }
    const auto is_upper = Ints::load(halves.data()) != 0;
    for (int peak = 0; peak < count; peak += 4) {
      Floats four[4];
      gather_four(columns, peak, four);
      DRIFTLINE_UNROLL
      for (int k = 0; k < 4; ++k) {
        if (peak + k == count) break;
        const Ints pair = bits_in(four[k]);
        const Floats ratio =
            to_float(where(is_upper, bits_above(pair, 16), pair & 0xFFFF)) / static_cast<float>(peak_charges[peak + k]);
        ratio.store_first(tensor + (peak + k) * inputs + input, shape.cells() - input);
      }
    }
  }
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
