// The two ways in which a caller's digits lie in memory, a vector at a time.
#if defined(DRIFTLINE_TPC_CPU_DIGIT_LAYOUTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_DIGIT_LAYOUTS_INL
#undef DRIFTLINE_TPC_CPU_DIGIT_LAYOUTS_INL
#else
#define DRIFTLINE_TPC_CPU_DIGIT_LAYOUTS_INL
#endif

#include <algorithm>
#include <array>

#include "driftline/tpc/digits.hpp"
#include "driftline/tpc/o2_buffers.hpp"
#include "tpc/cpu/batch-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {

struct DigitVectors {
  Ints sector;
  Ints row;
  Ints pad;
  Ints time;
  Floats charge;
};

template <class T>
HWY_INLINE std::array<T, Ints::count> filled_up(const T* values, std::size_t first, std::size_t end, T filler = {}) {
  std::array<T, Ints::count> filled;
  filled.fill(filler);
  std::copy(values + first, values + end, filled.begin());
  return filled;
}

// In both layouts, last_vectors() takes less than a vector and gives the other lanes a time that no line has.

struct DigitColumns {
  DigitView digits;

  [[nodiscard]] HWY_INLINE int row_of(std::size_t digit) const { return digits.row[digit]; }
  [[nodiscard]] HWY_INLINE Ints times_at(std::size_t first) const { return Ints::load(&digits.time[first]); }
  [[nodiscard]] HWY_INLINE DigitVectors vectors_at(std::size_t first) const {
    return {load_widened(&digits.sector[first]), load_widened(&digits.row[first]), load_widened(&digits.pad[first]),
            times_at(first), Floats::load(&digits.charge[first])};
  }
  [[nodiscard]] HWY_INLINE DigitVectors last_vectors(std::size_t first, std::size_t end) const {
    return last_of(digits, first, end);
  }

 private:
  /// Takes a copy, so that the caller's can stay in registers.
  static HWY_NOINLINE DigitVectors last_of(DigitView own, std::size_t first, std::size_t end) {
    return {load_widened(filled_up(own.sector.data(), first, end).data()),
            load_widened(filled_up(own.row.data(), first, end).data()),
            load_widened(filled_up(own.pad.data(), first, end).data()),
            Ints::load(filled_up(own.time.data(), first, end, -1).data()),
            Floats::load(filled_up(own.charge.data(), first, end).data())};
  }
};

struct DigitRecords {
  const O2Digit* digits;

  [[nodiscard]] HWY_INLINE int row_of(std::size_t digit) const { return digits[digit].row; }
  [[nodiscard]] HWY_INLINE Ints times_at(std::size_t first) const { return vectors_at(first).time; }
  [[nodiscard]] HWY_INLINE DigitVectors vectors_at(std::size_t first) const {
    constexpr int per_sector = (1 << 16) / O2Digit::crus_per_sector + 1;  // Derived: exact far beyond the last sector.
    Ints time;
    Ints charge;
    Ints place;  // From the bottom: two bytes of CRU, the row and the pad.
    hn::LoadInterleaved3(Ints::Tag{}, reinterpret_cast<const std::int32_t*>(digits + first), time.raw, charge.raw,
                         place.raw);
    return {((place & 0xFFFF) * per_sector) >> 16, (place >> 16) & 0xFF, bits_above(place, 24), time,
            float_with(charge)};
  }
  [[nodiscard]] HWY_INLINE DigitVectors last_vectors(std::size_t first, std::size_t end) const {
    return last_of(digits, first, end);
  }

 private:
  static HWY_NOINLINE DigitVectors last_of(const O2Digit* own, std::size_t first, std::size_t end) {
    return DigitRecords{filled_up(own, first, end, {.time = -1}).data()}.vectors_at(0);
  }
};

/// Digits come from memory more slowly than they are listed. So the later stages, which only compute, each ask for a
/// few of the next line's as they go.
class ReadAhead {
 public:
  /// At `records`, if there are any.
  HWY_INLINE void aim(const DigitView& columns, const O2Digit* records, std::size_t first, std::size_t end) {
    columns_ = &columns;
    records_ = records;
    next_ = std::max(next_, first / step * step);
    end_ = end;
  }

  HWY_INLINE void operator()() {
    if (next_ >= end_) return;
    if (records_ != nullptr) {
      fetch(records_);
    } else {
      fetch(columns_->sector.data());
      fetch(columns_->row.data());
      fetch(columns_->pad.data());
      fetch(columns_->time.data());
      fetch(columns_->charge.data());
    }
    next_ += step;
  }

 private:
  static constexpr std::size_t step = 64;

  template <class T>
  HWY_INLINE void fetch(const T* values) const {
    const auto first = reinterpret_cast<std::uintptr_t>(values + next_);
    DRIFTLINE_UNROLL
    for (std::size_t line = 0; line < sizeof(T); ++line)
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the digits, where no pointer may point.
      __builtin_prefetch(reinterpret_cast<const void*>(first + 64 * line), 0, 2);
  }

  const DigitView* columns_ = nullptr;
  const O2Digit* records_ = nullptr;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
};

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
