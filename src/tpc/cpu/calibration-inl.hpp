// From raw charges to the cells of a line.
#if defined(DRIFTLINE_TPC_CPU_CALIBRATION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_CALIBRATION_INL
#undef DRIFTLINE_TPC_CPU_CALIBRATION_INL
#else
#define DRIFTLINE_TPC_CPU_CALIBRATION_INL
#endif

#include "core/transpose-inl.hpp"
#include "tpc/cpu/batch-inl.hpp"
#include "tpc/cpu/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

/// Fills the list of one line's digits. Without `Calibrates`, charges go in as they are.
template <bool Calibrates>
class DigitLister {
 public:
  HWY_INLINE explicit DigitLister(const SweepTask& task)
      : readout_(Calibrates ? task.call.setup.readout : Readout{false, 0, 1}),
        gains_(task.layout.gains(task.source.sector)),
        pedestals_(task.layout.pedestals(task.source.sector)),
        usual_pedestal_(task.call.setup.pedestals.usual),
        cells_(task.scratch.digits.cells()),
        values_(task.scratch.digits.values()) {}

  [[nodiscard]] HWY_INLINE const Readout& readout() const { return readout_; }
  [[nodiscard]] HWY_INLINE int size() const { return size_; }

  /// The first `count` lanes, which are those of `counted`. Every lane must name some cell.
  HWY_INLINE void add(const Ints& cell, const Floats& raw, const Ints::Mask& counted, int count) {
    const Floats signal = Calibrates ? raw - look_up(pedestals_, usual_pedestal_, cell) : raw;
    const Floats charge = corrected_charge(signal, Calibrates ? look_up(gains_, 1, cell) : Floats(1), readout_);
    const Ints value = quantise(charge) << mark_bits | digit_mark;
    saturated_ = where(counted && saturates(charge), saturated_ + 1, saturated_);
    if (Calibrates && readout_.suppresses) {
      const auto kept = counted && survives_suppression(signal, readout_);
      cell.append(kept, cells_ + size_);
      size_ = static_cast<int>(value.append(kept, values_ + size_) - values_);
    } else {
      cell.store(cells_ + size_);
      value.store(values_ + size_);
      size_ += count;
    }
  }

  HWY_INLINE void finish(const SweepTask& task, int time, std::size_t digits) const {
    task.scratch.digits.size = size_;
    if (!task.core().contains(time)) return;
    Summary& summary = task.outcome.summary;
    summary.digits += digits;
    summary.suppressed_digits += digits - size_;
    summary.saturated_digits += hn::ReduceSum(Ints::Tag{}, saturated_.raw);
  }

 private:
  static HWY_INLINE Floats look_up(const float* map, float usual, const Ints& cell) {
    return map == nullptr ? Floats(usual) : Floats(hn::GatherIndex(Floats::Tag{}, map, cell.raw));
  }

  Readout readout_;
  const float* gains_;
  const float* pedestals_;
  float usual_pedestal_;
  std::int32_t* cells_;
  std::int32_t* values_;
  int size_ = 0;
  Ints saturated_ = 0;
};

inline bool calibrates(const SweepTask& task) {
  const Readout& readout = task.call.setup.readout;
  return readout.suppresses || readout.scale != 1 || task.layout.gains(task.source.sector) != nullptr;
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
