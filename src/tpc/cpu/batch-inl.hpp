// A batch gives each cell of a list one 16-bit lane, so that the rules run on many neighbourhoods at once.
#if defined(DRIFTLINE_TPC_CPU_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_CPU_BATCH_INL
#undef DRIFTLINE_TPC_CPU_BATCH_INL
#else
#define DRIFTLINE_TPC_CPU_BATCH_INL
#endif

#include <algorithm>
#include <array>
#include <span>

#include "core/lanes-inl.hpp"
#include "tpc/cpu/layout.hpp"
#include "tpc/rules/neighbourhood.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {
using namespace driftline::HWY_NAMESPACE;

/// Fills the slack after a list with words for cell 0, so that its last batch stays inside the image.
HWY_INLINE void pad_list(std::span<Word> list) {
  Words(0).store(list.data() + list.size());
  Words(0).store(list.data() + list.size() + Words::count);
}

class Batch {
 public:
  static constexpr std::size_t size = Shorts::count;

  HWY_INLINE Batch(std::span<const Word> list, std::size_t first)
      : words_(list.data() + first), left_(list.size() - first) {
    same_bits<Words>(indices(0)).store(indices_.data());
    same_bits<Words>(indices(1)).store(indices_.data() + Ints::count);
  }

  [[nodiscard]] HWY_INLINE Words words(int half) const { return Words::load(words_ + half * Words::count); }
  [[nodiscard]] HWY_INLINE Ints indices(int half) const { return same_bits<Ints>(words(half) >> payload_bits); }
  [[nodiscard]] HWY_INLINE Shorts payloads() const {
    return narrow(same_bits<Ints>(words(0) & payload_mask), same_bits<Ints>(words(1) & payload_mask));
  }
  [[nodiscard]] HWY_INLINE Shorts::Mask in_list() const { return Shorts::first(std::min(left_, size)); }

  /// Lane k of result j is the j-th 16 bits from `map` plus the index of cell k. That costs one load per cell and
  /// shuffles that the whole batch shares, a fraction of what gather instructions would.
  template <class T>
  HWY_INLINE std::array<Shorts, 6> line(const T* map) const {
    const hn::Repartition<std::int32_t, Shorts::Tag> pairs;
    const hn::Repartition<std::int64_t, Shorts::Tag> quads;
    Shorts two_cells[2][4];
    DRIFTLINE_UNROLL
    for (std::size_t k = 0; k < 4; ++k) {
      const Shorts even = blocks(map, 2 * k);
      const Shorts odd = blocks(map, 2 * k + 1);
      two_cells[0][k] = lower(Shorts::Tag{}, even, odd);
      two_cells[1][k] = upper(Shorts::Tag{}, even, odd);
    }
    std::array<Shorts, 6> columns;
    DRIFTLINE_UNROLL
    for (std::size_t j = 0; j < 3; ++j) {
      const Shorts(&from)[4] = two_cells[j / 2];
      const Shorts first_four = j % 2 == 0 ? lower(pairs, from[0], from[1]) : upper(pairs, from[0], from[1]);
      const Shorts last_four = j % 2 == 0 ? lower(pairs, from[2], from[3]) : upper(pairs, from[2], from[3]);
      columns[2 * j] = lower(quads, first_four, last_four);
      columns[2 * j + 1] = upper(quads, first_four, last_four);
    }
    return columns;
  }

 private:
  /// The vector whose block b holds the 16 bytes of cell 8 b + `cell`.
  template <class T>
  HWY_INLINE Shorts blocks(const T* map, std::size_t cell) const {
    // Broadcasts and blends, unlike inserts, leave the shuffle units to the transposition.
    Ints all = broadcast_block(map + indices_[cell]);
    DRIFTLINE_UNROLL
    for (std::size_t block = 1; block < size / 8; ++block) {
      all = where(!Ints::first(4 * block), broadcast_block(map + indices_[8 * block + cell]), all);
    }
    return same_bits<Shorts>(all);
  }
  template <class T>
  static HWY_INLINE Ints broadcast_block(const T* from) {
    return hn::BitCast(Ints::Tag{}, hn::LoadDup128(hn::ScalableTag<T>{}, from));
  }
  template <class Unit>
  static HWY_INLINE Shorts lower(Unit unit, const Shorts& a, const Shorts& b) {
    return hn::BitCast(Shorts::Tag{}, hn::InterleaveLower(unit, hn::BitCast(unit, a.raw), hn::BitCast(unit, b.raw)));
  }
  template <class Unit>
  static HWY_INLINE Shorts upper(Unit unit, const Shorts& a, const Shorts& b) {
    return hn::BitCast(Shorts::Tag{}, hn::InterleaveUpper(unit, hn::BitCast(unit, a.raw), hn::BitCast(unit, b.raw)));
  }

  const Word* words_;
  std::size_t left_;
  std::array<std::uint32_t, size> indices_;
};

HWY_INLINE Shorts charge_in(const Shorts& cell) { return bits_above(cell, mark_bits); }

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
