// A batch gives each cell of a list one 16-bit lane, so that the rules run on many neighbourhoods at once.
#if defined(DRIFTLINE_TPC_CPU_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_BATCH_INL
#undef DRIFTLINE_TPC_CPU_BATCH_INL
#else
#define DRIFTLINE_TPC_CPU_BATCH_INL
#endif

#include <algorithm>
#include <array>
#include "core/lanes-inl.hpp"
#include "tpc/cpu/ring.hpp"
#include "tpc/rules/neighbourhood.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {
using namespace driftline::HWY_NAMESPACE;

/// The first half of a batch has its even lanes and the second its odd ones, so that neither of these shuffles.
HWY_INLINE Ints half_of(const Shorts& lanes, int half) {
  return half == 0 ? same_bits<Ints>(lanes) & 0xFFFF : bits_above(same_bits<Ints>(lanes), 16);
}
/// Each must fit 16 bits without a sign.
HWY_INLINE Shorts joined(const Ints& first, const Ints& second) { return same_bits<Shorts>(first | second << 16); }

HWY_INLINE Shorts flags_of(const Shorts::Mask& mask) { return where(mask, Shorts(1), Shorts(0)); }
HWY_INLINE Shorts charge_in(const Shorts& cell) { return bits_above(cell, mark_bits); }

/// Fills the slack after some cells, so that their last batch stays inside a line.
HWY_INLINE void end_cells_at(std::int32_t* end) {
  Ints(LineLayout::nowhere).store(end);
  Ints(LineLayout::nowhere).store(end + Ints::count);
}

class Batch {
 public:
  static constexpr int size = Shorts::count;
  static constexpr int half_size = Ints::count;

  static constexpr std::ptrdiff_t start_of(int half) { return std::ptrdiff_t{half} * half_size; }

  /// There must be `size` cells, of which the first `left` or all count.
  HWY_INLINE Batch(const std::int32_t* cells, int left) : cells_(cells), left_(left) {}

  [[nodiscard]] HWY_INLINE int halves() const { return left_ > half_size ? 2 : 1; }
  [[nodiscard]] HWY_INLINE Ints cells(int half) const { return Ints::load(cells_ + start_of(half)); }
  [[nodiscard]] HWY_INLINE Ints::Mask counts(int half) const { return Ints::counting_from(half * half_size) < left_; }

  /// Lane k of result j is the j-th 16 bits from `map` plus cell k, shifted right. That costs one load per cell and
  /// shuffles that the whole batch shares, a fraction of what gather instructions would. Those that are not used cost
  /// nothing.
  template <int Shift = 0, class T>
  HWY_INLINE std::array<Shorts, 8> line(const T* map) const {
    const hn::Repartition<std::int32_t, Shorts::Tag> pairs;
    const hn::Repartition<std::int64_t, Shorts::Tag> quads;
    Shorts two_cells[2][4];
    DRIFTLINE_UNROLL
    for (int k = 0; k < 4; ++k) {
      const Shorts even = blocks<Shift>(map, k);
      const Shorts odd = blocks<Shift>(map, half_size + k);
      two_cells[0][k] = lower(Shorts::Tag{}, even, odd);
      two_cells[1][k] = upper(Shorts::Tag{}, even, odd);
    }
    std::array<Shorts, 8> columns;
    DRIFTLINE_UNROLL
    for (std::size_t j = 0; j < 4; ++j) {
      const Shorts(&from)[4] = two_cells[j / 2];
      const Shorts first_four = j % 2 == 0 ? lower(pairs, from[0], from[1]) : upper(pairs, from[0], from[1]);
      const Shorts last_four = j % 2 == 0 ? lower(pairs, from[2], from[3]) : upper(pairs, from[2], from[3]);
      columns[2 * j] = lower(quads, first_four, last_four);
      columns[2 * j + 1] = upper(quads, first_four, last_four);
    }
    return columns;
  }

 private:
  /// The vector whose block b holds the 16 bytes of cell 4 b + `cell`.
  template <int Shift, class T>
  HWY_INLINE Shorts blocks(const T* map, int cell) const {
    // Broadcasts and blends, unlike inserts, leave the shuffle units to the transposition.
    Ints all = broadcast_block(map + (index(cell) >> Shift));
#if HWY_TARGET == HWY_AVX2
    // A blend by a constant is cheaper than one by a vector of flags.
    all = hn::ConcatUpperLower(Ints::Tag{}, broadcast_block(map + (index(4 + cell) >> Shift)).raw, all.raw);
#else
    DRIFTLINE_UNROLL
    for (int block = 1; block < size / 8; ++block)
      all = where(!Ints::first(std::size_t{4} * block), broadcast_block(map + (index(4 * block + cell) >> Shift)), all);
#endif
    return same_bits<Shorts>(all);
  }
  [[nodiscard]] HWY_INLINE std::uint32_t index(int cell) const { return cells_[cell]; }
  template <class T>
  static HWY_INLINE Ints broadcast_block(const T* from) {
    return hn::BitCast(Ints::Tag{},
                       hn::LoadDup128(hn::ScalableTag<std::uint8_t>{}, reinterpret_cast<const std::uint8_t*>(from)));
  }
  template <class Unit>
  static HWY_INLINE Shorts lower(Unit unit, const Shorts& a, const Shorts& b) {
    return hn::BitCast(Shorts::Tag{}, hn::InterleaveLower(unit, hn::BitCast(unit, a.raw), hn::BitCast(unit, b.raw)));
  }
  template <class Unit>
  static HWY_INLINE Shorts upper(Unit unit, const Shorts& a, const Shorts& b) {
    return hn::BitCast(Shorts::Tag{}, hn::InterleaveUpper(unit, hn::BitCast(unit, a.raw), hn::BitCast(unit, b.raw)));
  }

  const std::int32_t* cells_;
  int left_;
};

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
