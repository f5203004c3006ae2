// Digits, one time bin at a time.
#if defined(DRIFTLINE_TPC_CPU_DIGIT_READER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_DIGIT_READER_INL
#undef DRIFTLINE_TPC_CPU_DIGIT_READER_INL
#else
#define DRIFTLINE_TPC_CPU_DIGIT_READER_INL
#endif

#include <bit>

#include "tpc/cpu/calibration-inl.hpp"
#include "tpc/cpu/digit_layouts-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

class DigitReader {
 public:
  static constexpr bool may_be_sorted = true;

  HWY_INLINE explicit DigitReader(const SweepTask& task)
      : task_(task), digits_(task.call.digits), end_(task.source.digits.end) {
    const int begin = task.with_margins().begin;
    next_ = bisect(task.source.digits.first, task.outcome.leg.digits.first,
                   [&](std::size_t digit) { return time_of(digit) < begin; });
  }

  [[nodiscard]] HWY_INLINE int next_time() const { return next_ < end_ ? time_of(next_) : PageQueue::never; }

  /// Lists those of next_time().
  HWY_INLINE void read(int time, ReadAhead& ahead) {
    const std::size_t first = next_;
    const Leg& leg = task_.outcome.leg;
    const O2Digit* records = task_.source.o2_digits;
    records != nullptr ? list_from(DigitRecords{records}, time) : list_from(DigitColumns{digits_}, time);
    const bool is_in_leg = first >= leg.digits.first && next_ <= leg.digits.end;
    if (next_time() <= time || is_in_leg != leg.times.contains(time)) throw IrregularDigits();
    ahead.aim(digits_, records, next_, std::min(end_, next_ + (next_ - first) * 5 / 4 + 128));
  }

  HWY_INLINE void finish() const {
    if (task_.outcome.summary.digits != task_.outcome.leg.digits.size()) throw IrregularDigits();
  }

 private:
  [[nodiscard]] HWY_INLINE int time_of(std::size_t digit) const { return task_.source.time_of(digit, digits_); }

  template <class Layout>
  HWY_INLINE void list_from(const Layout& from, int time) {
    calibrates(task_) ? list<true>(from, time) : list<false>(from, time);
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

  template <bool Calibrates, class Layout>
  HWY_NOINLINE HWY_FLATTEN void list(const Layout& layout, int time) {
    constexpr int lanes = Ints::count;
    const Layout from = layout;
    const std::int32_t* table = task_.layout.rows();
    const int rows = task_.call.setup.geometry.rows();
    const Ints sector = task_.source.sector;
    // A line with more digits than cells has a fault, and must not overrun the list.
    const std::size_t end = std::min(end_, next_ + task_.layout.width());
    DigitLister<Calibrates> lister(task_);
    Ints::Mask faults = Ints::first(0);
    const auto take = [&](const DigitVectors& own, int first_row, const Ints::Mask& counted, int count) HWY_ATTR {
      const Ints entry = look_up(table, minimum(own.row, rows), std::min(first_row, rows), counted);
      const auto has_pad = own.pad < (entry & ((1 << LineLayout::pad_bits) - 1));
      faults =
          faults || (counted && !(has_pad && own.sector == sector && is_valid_charge(own.charge, lister.readout())));
      const Ints cell = (bits_above(entry, LineLayout::pad_bits) << LineLayout::block_bits) + own.pad;
      lister.add(Calibrates ? where(has_pad, cell, 0) : cell, own.charge, counted, count);
    };
    std::size_t at = next_;
    for (; at + lanes <= end && !any(from.times_at(at) != time); at += lanes)
      take(from.vectors_at(at), from.row_of(at), !Ints::first(0), lanes);
    if (at < end) {
      const DigitVectors own = at + lanes <= end_ ? from.vectors_at(at) : from.last_vectors(at, end_);
      const int count = std::countr_one(bits_of(own.time == time));
      take(own, from.row_of(at), Ints::first(count), count);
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
