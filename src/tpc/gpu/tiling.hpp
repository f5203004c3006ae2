#pragma once

// A tile is a column, which is some pads of one row, over a slab, which is some time bins. One block takes it through
// all the stages in shared memory. Only slabs that hold a digit exist.

#include <cstdint>

#include "core/bisect.hpp"
#include "gpu/span.hpp"
#include "tpc/fragments.hpp"
#include "tpc/rules/charge.hpp"

namespace driftline::tpc::on_gpu {

using gpu::Span;

inline constexpr int slab_shift = 6;
inline constexpr int slab_bins = 1 << slab_shift;
/// The longest of ALICE's rows fits one column.
inline constexpr int column_pads = 144;
/// A tile also sees this many pads and time bins on every side.
inline constexpr int halo = time_reach;
inline constexpr int image_pads = column_pads + 2 * halo;
inline constexpr int image_lines = slab_bins + 2 * halo;

struct Row {
  int pads;
  int first_pad;  ///< Counted through the sector.
  int first_column;
  int chamber;
};

struct Column {
  int row;
  int first_pad;
};

/// Its digits are those from `first` up to `end`.
struct Slab {
  int number;
  int first;
  int end;
};

/// Ascending. Returns -1 if `time` lies in none.
DRIFTLINE_RULE int slab_at(Span<const Slab> slabs, int time) {
  const int number = time >> slab_shift;
  const int without_gaps = number - slabs[0].number;
  if (without_gaps >= 0 && without_gaps < slabs.size() && slabs[without_gaps].number == number) return without_gaps;
  const int place = bisect(0, slabs.size(), [&](int slab) { return slabs[slab].number < number; });
  return place < slabs.size() && slabs[place].number == number ? place : -1;
}

/// A calibrated digit. Above its charge is its position, as if the whole row were drawn in lines of `image_pads` cells.
/// That wraps round, but its difference from a corner close by is the digit's place in an image that starts there.
struct Word {
  static_assert(image_lines * image_pads < 1 << (32 - charge_bits));

  std::uint32_t bits;

  DRIFTLINE_RULE static Word of(int pad, int time, int charge = 0) {
    return {(static_cast<std::uint32_t>(time) * image_pads + static_cast<std::uint32_t>(pad)) << charge_bits | charge};
  }
  [[nodiscard]] DRIFTLINE_RULE int charge() const { return static_cast<int>(bits & max_charge); }
  [[nodiscard]] DRIFTLINE_RULE int place_from(Word corner) const {
    return static_cast<int>((bits - corner.bits) >> charge_bits);
  }
};

/// The words of each tile, in no order. Its first and last time bins have buckets of their own, so that a tile with
/// its halo in time is one stretch.
struct Buckets {
  static constexpr int per_tile = 3;

  Span<const Slab> slabs;
  Span<std::uint32_t> starts;
  Span<Word> words;

  [[nodiscard]] DRIFTLINE_RULE int first_of(int column, int slab) const {
    return (column * slabs.size() + slab) * per_tile;
  }
  [[nodiscard]] DRIFTLINE_RULE int bucket_of(int column, int slab, int time) const {
    const int bin = time & (slab_bins - 1);
    return first_of(column, slab) + (bin >= halo ? 1 : 0) + (bin >= slab_bins - halo ? 1 : 0);
  }
  [[nodiscard]] DRIFTLINE_RULE Span<const Word> between(int first, int end) const {
    return words.part(starts[first], starts[end] - starts[first]);
  }
  [[nodiscard]] DRIFTLINE_RULE Span<const Word> in_tile(int column, int slab) const {
    return between(first_of(column, slab), first_of(column, slab + 1));
  }
  [[nodiscard]] DRIFTLINE_RULE Span<const Word> with_halo(int column, int slab) const {
    const bool has_earlier = slab > 0 && slabs[slab - 1].number + 1 == slabs[slab].number;
    const bool has_later = slab + 1 < slabs.size() && slabs[slab + 1].number - 1 == slabs[slab].number;
    return between(first_of(column, slab) - (has_earlier ? 1 : 0), first_of(column, slab + 1) + (has_later ? 1 : 0));
  }
};

}  // namespace driftline::tpc::on_gpu
