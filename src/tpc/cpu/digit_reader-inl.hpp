// Columns of digits, one time bin at a time.
#if defined(DRIFTLINE_TPC_CPU_DIGIT_READER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_DIGIT_READER_INL
#undef DRIFTLINE_TPC_CPU_DIGIT_READER_INL
#else
#define DRIFTLINE_TPC_CPU_DIGIT_READER_INL
#endif

#include <array>
#include <bit>
#include "tpc/cpu/calibration-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

/// Digits come from memory more slowly than they are listed. So the later stages, which only compute, each ask for a
/// few of the next line's as they go.
class ReadAhead {
 public:
  HWY_INLINE void aim(const DigitView& digits, std::size_t first, std::size_t end) {
    digits_ = &digits;
    next_ = std::max(next_, first / step * step);
    end_ = end;
  }

  HWY_INLINE void operator()() {
    if (next_ >= end_) return;
    fetch(digits_->sector);
    fetch(digits_->row);
    fetch(digits_->pad);
    fetch(digits_->time);
    fetch(digits_->charge);
    next_ += step;
  }

 private:
  static constexpr std::size_t step = 64;

  template <class T>
  HWY_INLINE void fetch(std::span<const T> column) const {
    const auto first = reinterpret_cast<std::uintptr_t>(column.data() + next_);
    DRIFTLINE_UNROLL
    for (std::size_t line = 0; line < sizeof(T); ++line)
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the column, where no pointer may point.
      __builtin_prefetch(reinterpret_cast<const void*>(first + 64 * line), 0, 2);
  }

  const DigitView* digits_ = nullptr;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
};

class DigitReader {
 public:
  static constexpr bool may_be_sorted = true;

  HWY_INLINE explicit DigitReader(const SweepTask& task)
      : task_(task), digits_(task.call.digits), end_(task.source.digits.end) {
    const int begin = task.with_margins().begin;
    next_ = bisect(task.source.digits.first, task.outcome.leg.digits.first,
                   [&](std::size_t digit) { return digits_.time[digit] < begin; });
  }

  [[nodiscard]] HWY_INLINE int next_time() const { return next_ < end_ ? digits_.time[next_] : PageQueue::never; }

  /// Lists those of next_time().
  HWY_INLINE void read(int time, ReadAhead& ahead) {
    const std::size_t first = next_;
    const Leg& leg = task_.outcome.leg;
    calibrates(task_) ? list<true>(time) : list<false>(time);
    const bool is_in_leg = first >= leg.digits.first && next_ <= leg.digits.end;
    if (next_time() <= time || is_in_leg != leg.times.contains(time)) throw IrregularDigits();
    ahead.aim(digits_, next_, std::min(end_, next_ + (next_ - first) * 5 / 4 + 128));
  }

  HWY_INLINE void finish() const {
    if (task_.outcome.summary.digits != task_.outcome.leg.digits.size()) throw IrregularDigits();
  }

 private:
  struct Vectors {
    Ints sector;
    Ints row;
    Ints pad;
    Ints time;
    Floats charge;
  };

  template <class T>
  HWY_INLINE auto last_of(std::span<const T> column, std::size_t first, T filler = 0) const {
    std::array<T, Ints::count> values;
    values.fill(filler);
    std::copy(column.data() + first, column.data() + end_, values.begin());
    return values;
  }

  [[nodiscard]] HWY_NOINLINE Vectors last_vectors(std::size_t first) const {
    return {load_widened(last_of(digits_.sector, first).data()), load_widened(last_of(digits_.row, first).data()),
            load_widened(last_of(digits_.pad, first).data()), Ints::load(last_of(digits_.time, first, -1).data()),
            Floats::load(last_of(digits_.charge, first).data())};
  }

  /// Neighbouring digits mostly lie in neighbouring rows, and then a shuffle replaces the much slower gather.
  static HWY_INLINE Ints look_up(const std::int32_t* table, const Ints& row, int first_row, const Ints::Mask& counted) {
    const Ints step = row - first_row;
    if (HWY_UNLIKELY(any(counted && same_bits<Words>(step) >= 2 * Words::count)))
      return hn::GatherIndex(Ints::Tag{}, table, row.raw);
    return hn::TwoTablesLookupLanes(Ints::Tag{}, Ints::load(table + first_row).raw,
                                    Ints::load(table + first_row + Ints::count).raw,
                                    hn::IndicesFromVec(Ints::Tag{}, (step & (2 * Ints::count - 1)).raw));
  }

  template <bool Calibrates>
  HWY_NOINLINE HWY_FLATTEN void list(int time) {
    constexpr int lanes = Ints::count;
    const DigitView from = digits_;
    const std::int32_t* table = task_.layout.rows();
    const int rows = task_.call.setup.geometry.rows();
    const Ints sector = task_.source.sector;
    // A line with more digits than cells has a fault, and must not overrun the list.
    const std::size_t end = std::min(end_, next_ + task_.layout.width());
    DigitLister<Calibrates> lister(task_);
    Ints::Mask faults = Ints::first(0);
    const auto take = [&](const Vectors& own, int first_row, const Ints::Mask& counted, int count) HWY_ATTR {
      const Ints entry = look_up(table, minimum(own.row, rows), std::min(first_row, rows), counted);
      const auto has_pad = own.pad < (entry & ((1 << LineLayout::pad_bits) - 1));
      faults =
          faults || (counted && !(has_pad && own.sector == sector && is_valid_charge(own.charge, lister.readout())));
      const Ints cell = (bits_above(entry, LineLayout::pad_bits) << LineLayout::block_bits) + own.pad;
      lister.add(Calibrates ? where(has_pad, cell, 0) : cell, own.charge, counted, count);
    };
    const auto vectors_at = [&](std::size_t at) HWY_ATTR {
      return Vectors{load_widened(&from.sector[at]), load_widened(&from.row[at]), load_widened(&from.pad[at]),
                     Ints::load(&from.time[at]), Floats::load(&from.charge[at])};
    };
    std::size_t at = next_;
    for (; at + lanes <= end && !any(Ints::load(&from.time[at]) != time); at += lanes)
      take(vectors_at(at), from.row[at], !Ints::first(0), lanes);
    if (at < end) {
      const Vectors own = at + lanes <= end_ ? vectors_at(at) : last_vectors(at);
      const int count = std::countr_one(bits_of(own.time == time));
      take(own, from.row[at], Ints::first(count), count);
      at += count;
    }
    if (any(faults)) throw IrregularDigits();
    lister.finish(task_, time, at - next_);
    next_ = at;
  }

  const SweepTask& task_;
  const DigitView& digits_;
  std::size_t next_;
  std::size_t end_;
};

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
